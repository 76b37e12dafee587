def xliff(*units, original="app"):
    shape = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>'
    body = "".join(shape.format(*unit) for unit in units)
    return f'<xliff><file original="{original}" target-language="de"><body>{body}</body></file></xliff>'


def test_a_unit_with_two_translations_is_a_finding(put):
    assert put("a.xlf", xliff(("1", "Open", "Öffnen"), ("1", "Close", "Schließen"))).findings() == []
    (found,) = put("a.xlf", xliff(("1", "Open", "Öffnen"), ("1", "Open", "Offen"))).findings()
    assert "defined twice" in found


def test_what_xcode_exports_is_in_apples_syntax(put):
    file = put("de.xliff", xliff(("1", "Hello %@", "Hallo %s"), original="App/en.lproj/Localizable.strings"))
    assert file.findings() == ["1 placeholder: %@ is of another type: %s"]
