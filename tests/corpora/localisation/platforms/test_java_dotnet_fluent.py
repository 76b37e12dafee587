from xml.etree import ElementTree

import pytest
from fluent.syntax import ast, parse

MESSAGE = "open = Open\n    .title = Open the file\n"


def resx(*data):
    return "<root>\r\n" + "".join(f"  <data {own}</data>\r\n" for own in data) + "</root>"


def test_properties_in_latin_1_are_read_and_stay_so(put):
    put("app.properties", "a=Open\nb=Close\n")
    file = put("app_de.properties", "a=Öffnen\n".encode("latin-1"))
    assert file.texts["a"] == ("Open", "Öffnen")
    assert file.correct({"b": "Zu €"}) == {}
    assert file.path.read_bytes() == b"a=\xd6ffnen\nb=Zu \\u20AC\n"


@pytest.mark.parametrize(
    ("value", "is_broken"), [("\\u00f", True), ("C:\\users", True), ("C:\\\\users", False)]
)
def test_an_escape_that_java_cannot_load_is_a_finding(value, is_broken, put):
    put("app.properties", "a=Folder\n")
    found = put("app_de.properties", f"a={value}\n").findings()
    assert any("is no escape" in text for text in found) == is_broken


def test_a_new_property_is_no_part_of_the_last_value(put):
    put("app.properties", "a=Open\nb=Close\n")
    file = put("app_de.properties", "a=Auf\\\n")
    assert file.correct({"b": "Zu"}) == {}
    assert file.texts == {"a": ("Open", "Auf"), "b": ("Close", "Zu")}


@pytest.mark.parametrize(
    ("source", "translation"),
    [("Form.resx", "Form.de-DE.resx"), ("Strings/en-US/Resources.resw", "Strings/de-DE/Resources.resw")],
)
def test_only_the_texts_of_dotnet_resources_are_read_and_corrected(source, translation, put):
    others = [
        'name="ok.Size" type="System.Drawing.Size, System.Drawing"><value>7, 2</value>',
        'name="&gt;&gt;ok.Name"><value>ok</value>',
        'name="Icon" mimetype="application/x-microsoft.net.object.binary.base64"><value>AAAA</value>',
        'name="Brand"><value>The one and only</value><comment>{Locked}</comment>',
    ]
    hello = 'name="Hi"><value>Hello {0}</value><comment>{MaxLength=20} A greeting</comment>'
    put(source, resx(hello, 'name="Bye"><value>Bye</value>', *others))
    file = put(translation, resx('name="Hi"><value>Hallo {0</value>', *others))
    assert file.texts == {"Hi": ("Hello {0}", "Hallo {0"), "Bye": ("Bye", "")}
    assert (file.segments["Hi"].details.max_length, file.segments["Hi"].details.language) == (20, "de-DE")
    assert [found.partition(":")[0] for found in file.findings()] == ["Hi placeholder"]
    texts = {"Hi": "Grüß dich, {0}", "Bye": "Tschüs & <\nbis  bald"}
    assert file.correct(texts) == {}
    values = {data.get("name"): data.findtext("value") for data in ElementTree.parse(file.path).getroot()}
    assert texts.items() <= values.items()
    assert file.text.count("\n") == file.text.count("\r\n")


def test_a_broken_fluent_message_is_a_finding_and_the_others_are_checked(put):
    put("en-US/a.ftl", "a = Hello { $name }\nb = Bye { $name }\n")
    found = put("de/a.ftl", "a = Hallo { $name\nb = Tschüs\n").findings()
    assert sorted(text.partition(":")[0] for text in found) == ["a file", "b placeholder"]


@pytest.mark.parametrize("present", ["", "open = Auf\n", "open =\n    .title = Datei öffnen\n"])
def test_a_part_that_a_fluent_message_lacks_is_a_finding_and_is_written(present, put):
    put("en-US/a.ftl", MESSAGE)
    file = put("de/a.ftl", present)
    assert len(file.findings()) == bool(present)
    assert file.correct({"open": "Öffnen", "open.title": "Datei öffnen"}) == {}
    assert file.text == "open = Öffnen\n    .title = Datei öffnen\n"
    assert [type(entry) for entry in parse(file.text).body] == [ast.Message]


def test_half_of_a_new_fluent_message_is_refused(put):
    put("en-US/a.ftl", MESSAGE)
    assert "open.title" in put("de/a.ftl", "").correct({"open": "Öffnen"})["open"]


@pytest.mark.parametrize(("start", "notes"), [("\ufeff", 1), ("\ufeff# German\n", 0), ("", 0)])
def test_a_byte_order_mark_before_a_key_is_noted(start, notes, put):
    put("m.properties", "a=Open\n")
    assert len(put("m_de.properties", f"{start}a=Öffnen\n").findings(notes=True)) == notes
