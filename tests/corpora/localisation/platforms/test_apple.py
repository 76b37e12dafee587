import json
import plistlib

import pytest

from configs.errors import UserError

TEXT = "NSStringLocalizedFormatKey"
FILES = {"one": "%arg file", "other": "%arg files"}
DATEIEN = {"one": "%arg Datei", "other": "%arg Dateien"}
SONGS = {"one": "%d song", "other": "%d songs"}


def unit(text):
    return {"stringUnit": {"state": "translated", "value": text}}


def varied(forms, kind="plural"):
    return {"variations": {kind: {form: unit(text) for form, text in forms.items()}}}


def counted(text, **variables):
    """Each variable is the number of its argument and its forms."""
    substitutions = {
        name: {"argNum": number, "formatSpecifier": "lld"} | varied(forms)
        for name, (number, forms) in variables.items()
    }
    return unit(text) | {"substitutions": substitutions}


@pytest.fixture
def catalogue(put):
    def put_catalogue(source, translation, language="de"):
        own = {"en": source} | ({language: translation} if translation else {})
        strings = {"Open": {"localizations": {language: unit("Auf")}}, "k": {"localizations": own}}
        return put(
            "Localizable.xcstrings", json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2)
        )

    return put_catalogue


def localisation_of(file, language="de"):
    return json.loads(file.text)["strings"]["k"]["localizations"][language]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        (counted("%#@files@", files=(1, FILES)), counted("%#@dateien@", dateien=(1, DATEIEN))),
        (unit("%@ has %lld files"), counted("%1$@ hat %#@n@", n=(2, DATEIEN))),
        (varied({"one": "%lld file", "other": "%lld files"}), counted("%#@n@", n=(1, DATEIEN))),
        (counted("%@ has %#@n@", n=(2, FILES)), unit("%@: %lld Dateien")),
        (counted("%#@n@", n=(1, FILES)), varied({"one": "Eine Datei", "other": "%lld Dateien"})),
        (unit("Tap %@"), varied({"mac": "Klicke %@", "other": "Tippe %@"}, "device")),
        (varied({"mac": "Click %@", "other": "Tap %@"}, "device"), unit("Wähle %@")),
    ],
)
def test_a_translation_may_have_another_shape_than_its_source(source, translation, catalogue):
    file = catalogue(source, translation)
    assert file.findings() == []
    assert all(text for _, text in file.texts.values())
    assert len(file.texts) > 1


def test_variables_are_paired_by_their_arguments(catalogue):
    folders = {"one": "%arg folder", "other": "%arg folders"}
    source = counted("%1$#@a@ in %2$#@b@", a=(1, FILES), b=(2, folders))
    file = catalogue(source, counted("%2$#@a@: %1$#@b@", a=(2, {"other": "%arg Ordner"}), b=(1, DATEIEN)))
    assert file.texts["de/k|a|plural.other"] == ("%arg folders", "%arg Ordner")
    assert file.texts["de/k|b|plural.one"] == ("%arg file", "%arg Datei")


@pytest.mark.parametrize(
    ("translation", "finding"),
    [
        (counted("%#@x@ da", x=(1, DATEIEN | {"other": "Dateien"})), "%arg is missing"),
        (counted("%#@x@ da", x=(1, {"one": "%arg Datei"})), "form other is missing"),
        (counted("%#@y@ da", x=(1, DATEIEN)), "%#@y@ is not defined"),
        (json.loads(json.dumps(counted("%#@x@ da", x=(1, DATEIEN))).replace("lld", "@")), "counts a %@"),
        (unit("Dateien da"), "is missing"),
    ],
)
def test_a_broken_variable_is_one_finding(translation, finding, catalogue):
    (found,) = catalogue(counted("Found %#@n@", n=(1, FILES)), translation).findings()
    assert finding in found


def test_a_new_variable_is_written_whole_or_not_at_all(catalogue):
    file = catalogue(counted("Found %#@n@", n=(1, FILES)), None)
    text, forms = {"de/k": "%#@n@ da"}, {f"de/k|n|plural.{form}": own for form, own in DATEIEN.items()}
    assert "would not be defined" in file.correct(text)["de/k"]
    assert list(file.correct(forms)) == list(forms)
    assert file.correct(text | forms) == {}
    assert localisation_of(file) == counted("%#@n@ da", n=(1, DATEIEN))


@pytest.mark.parametrize("source", [unit("%lld files"), varied({"one": "%lld file", "other": "%lld files"})])
def test_a_missing_form_is_written_beside_the_others(source, catalogue):
    present = {"one": "%lld plik", "few": "%lld pliki", "other": "%lld pliku"}
    file = catalogue(source, varied(present), "pl")
    assert file.correct({"pl/k|plural.many": "%lld plików"}) == {}
    assert localisation_of(file, "pl") == varied(present | {"many": "%lld plików"})


def message(text, **variables):
    kinds = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
    return {TEXT: text} | {name: kinds | forms for name, forms in variables.items()}


@pytest.fixture
def plurals(put):
    return lambda language, **keys: put(
        f"{language}.lproj/A.stringsdict", plistlib.dumps(keys, sort_keys=False)
    )


def test_a_stringsdict_is_read_whatever_its_variables_are_named(plurals):
    plurals("en", bare=message("%#@n@", n=SONGS), more=message("%#@n@ left", n=SONGS))
    lieder = {"one": "Ein Lied", "other": "%d Lieder"}
    file = plurals("de", bare=message("%#@z@", z=lieder), more=message("Noch %#@n@", n={"other": "Lieder"}))
    assert list(file.texts)[:3] == ["bare|z|plural.one", "bare|z|plural.other", "more"]
    assert sorted(file.findings()) == [
        "more|n|plural.other placeholder: %d is missing",
        "more|n|plural.other plural: form one is missing",
    ]


@pytest.mark.parametrize(
    ("translation", "finding"),
    [
        (message("%#@zahl@", n=SONGS), "%#@zahl@ is not defined"),
        (message("%#@n@", n=SONGS | {"viele": "%d"}), "'viele' is no plural form"),
        ({TEXT: "%#@n@", "n": SONGS}, "NSStringFormatSpecTypeKey"),
        ({"n": message("", n=SONGS)["n"]}, f"has no {TEXT}"),
    ],
)
def test_a_broken_stringsdict_is_one_finding(translation, finding, plurals):
    plurals("en", k=message("%#@n@", n={"one": "%d track", "other": "%d tracks"}))
    (found,) = plurals("de", k=translation).findings()
    assert finding in found


def test_a_key_without_a_value_is_refused_with_its_line(plurals, put):
    plurals("en", k=message("%#@n@", n=SONGS))
    with pytest.raises(UserError, match="line 2: <key> is out of place"):
        put("de.lproj/A.stringsdict", "<plist><dict>\n<key>k</key></dict></plist>").findings()


@pytest.mark.parametrize("present", [{}, {"k": message("%#@n@", n={"one": "%d", "other": "%d"})}])
def test_what_a_stringsdict_lacks_is_written(present, plurals):
    plurals("en", k=message("%#@n@", n=SONGS), tap={"NSStringDeviceSpecificRuleType": {"mac": "Click"}})
    file = plurals("ru", **present)
    forms = {"one": "%d <песня>", "few": "%d песни &", "many": "%d\nпесен", "other": "%d песни"}
    texts = {f"k|n|plural.{form}": text for form, text in forms.items()}
    assert file.correct(texts | {"tap|device.mac": "Нажмите"}) == {}
    assert plistlib.loads(file.path.read_bytes()) == {
        "k": message("%#@n@", n=forms),
        "tap": {"NSStringDeviceSpecificRuleType": {"mac": "Нажмите"}},
    }


def test_a_variable_with_no_text_is_copied(plurals):
    plurals("en", k=message("%#@skip@%#@n@", skip={"other": ""}, n=SONGS))
    file = plurals("ja")
    assert file.correct({"k": "%#@skip@%#@n@", "k|n|plural.other": "%d 曲"}) == {}
    written = message("%#@skip@%#@n@", skip={"other": ""}, n={"other": "%d 曲"})
    assert plistlib.loads(file.path.read_bytes()) == {"k": written}


def test_a_new_plural_without_other_is_refused(plurals):
    plurals("en", k=message("%#@n@", n=SONGS))
    assert "`other`" in plurals("de").correct({"k|n|plural.one": "Ein Lied"})["k|n|plural.one"]


def test_a_storyboard_is_the_source_of_its_strings(put):
    views = '<label text="Hello" id="a"/><button id="b"><state key="normal" title="Send"/></button>'
    lines = '<view id="c"><string key="text">A\nB</string></view>'
    put("Base.lproj/Main.storyboard", f"<document>{views}{lines}</document>")
    noted = '/* Class = "UISegmentedControl"; d.segmentTitles[0] = "First"; ObjectID = "d"; */'
    file = put("de.lproj/Main.strings", f'"a.text" = "Hallo";\n{noted}\n"d.segmentTitles[0]" = "Erstens";\n')
    assert file.texts == {
        "a.text": ("Hello", "Hallo"),
        "b.normalTitle": ("Send", ""),
        "c.text": ("A\nB", ""),
        "d.segmentTitles[0]": ("First", "Erstens"),
    }


def test_an_intent_definition_is_the_source_of_its_strings(put):
    put(
        "Base.lproj/A.intentdefinition",
        plistlib.dumps({"INIntents": [{"INTitle": "Post", "INTitleID": "x1"}]}),
    )
    assert put("de.lproj/A.strings", '"x1" = "Senden";').texts == {"x1": ("Post", "Senden")}


def test_strings_need_no_source_file_if_their_keys_are_texts(put):
    file = put("de.lproj/Localizable.strings", '"Open" = "Öffnen";\n"Hello, %@!" = "Hallo!";\n')
    assert file.findings() == ["Hello, %@! placeholder: %@ is missing"]
    with pytest.raises(UserError, match="--source_file"):
        put("de.lproj/Other.strings", '"menu.open" = "Öffnen";').findings()
