"""Each platform's syntax, by examples. benchmarks/platforms compares the same rules with the platforms."""

import pytest

from corpora import checks
from corpora.checks import plural
from corpora.checks.gravity import Fatal, Risk
from corpora.checks.rule import Note
from corpora.segments import Details, Plural, Segment

RULES = checks.StringRules([checks.RULES["placeholder"], checks.RULES["plural"]])
FILES = "{n, plural, one {# file} other {# files}}"
ARB_FILES = "{n, plural, =1{One file} other{{n} files}}"
PLACES = "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}"
FLUENT_PLACES = '{ NUMBER($n, type: "ordinal") ->\n[one] %s\n*[other] { $n }e\n}'
CHOICE = "{0,choice,0#no files|1#one file|1<{0} files}"


def messages(formats, source, translation, language="de", form=None):
    details = Details(language=language, formats=frozenset(formats.split()), plural=form)
    return [fault.message for fault in RULES.faults(Segment("1", source, translation, details=details))]


@pytest.mark.parametrize(
    ("formats", "source", "translation", "start"),
    [
        ("android", "Hello %s", "Hallo %@", "%@ is no valid directive; the source has %s"),
        ("android", "%d files", "%i Dateien", "%i is no valid directive"),
        ("android", "%1$s: share", "%1$s: Anteil in %", "% stands alone"),
        ("android", "Hello %1$s", "Hallo %1$ s", "%1$ s is split by a space"),
        ("android", "%1$d%% done", "%1$d% der Arbeit", "% stands alone"),
        ("android", "%1$s is %2$s", "%s ist %s", "several arguments need their numbers"),
        ("android", "%s of %s", "%s von %s", "several arguments need their numbers"),
        ("android", "Half off", "50 % und 20 % Rabatt", "aapt2 takes several % signs"),
        ("android", "Open %1$s", "Öffne %1$d", "%1$s is of another type: %1$d"),
        ("android", "%d km", "%.1d km", "%.1d is no valid directive"),
        ("java-printf", "%1$s of %2$s", "%2s: %1s", "the arguments have lost their $"),
        ("rails", "Hello %{name}", "Привет %{имя}", "%{name} was changed to %{имя}"),
        ("java-printf", "%s", "%<s", "%<s is no valid directive"),
        ("properties", "Hello %s", "Hallo %d", "%s is of another type"),
        ("apple", "Hello %@", "Hallo %s", "%@ is of another type: %s"),
        ("apple", "%lld bytes", "%d Bytes", "%lld is of another type: %d"),
        ("apple", "%arg files", "Dateien", "%arg is missing"),
        ("apple", "%@ has %lld files", "Hat %#@n@", "%@ is missing"),
        ("java", "Due {0,date,short}", "Bis {0,Datum,kurz}", "datum in {0,Datum,kurz} is no type"),
        ("java", "Due {0,date,short}", "Bis {0,date,kurz}", "kurz in {0,date,kurz} is no style"),
        ("java", "Hello {0}", "Hallo {0} {", "{ is not closed"),
        ("java", "Hello {0}", "Hallo { 0 }", "{ 0 } is no valid placeholder"),
        ("java", "{0} is bad", "{0} n'est pas bon", "' is dropped"),
        ("properties", "Photo of {0}", "Photo d'{0}", "{0} is shown as it stands"),
        ("java", CHOICE, "{0,choice,1#eine|0#keine}", "the limits of {0,choice,…} do not rise"),
        ("java", CHOICE, "{0,choice,0#l'un|1#l'autre}", "' in a text of {0,choice,…} starts a quotation"),
        ("dotnet", "Hello {0}", "Hallo {1}", "{0} was changed to {1}"),
        ("dotnet", "Hello {0}", "Hallo {0}}", "} closes nothing"),
        ("icu", "Photos of {owner}", "Photos d'{owner}", "{owner} is shown as it stands"),
        ("icu", FILES, "{n, plural, one {l'# a} other {l'# b}}", "# is shown as it stands"),
        ("icu", "Hi <b>{name}</b>", "Hallo <b>{name}", "<b> is not closed"),
        ("icu", "Hi <b>you</b>", "Hallo <f>du</f>", "<b> was changed to <f>"),
        ("icu", "Hi {name}", "Hallo {{name}}", "{{name} is no valid placeholder"),
        ("icu", "Due {d, date}", "Bis {d, number}", "{d, date} is of another type"),
        ("icu", FILES, "{z, plural, one {# Datei} other {# Dateien}}", "{n} was changed to {z}"),
        ("icu", FILES, "{n, plural, other {# a} other {# b}}", "{n, plural, …} has the branch other twice"),
        ("flutter", ARB_FILES, "{n, plural, =1{Eine} other{# Dateien}}", "# is shown as it stands"),
        ("flutter", ARB_FILES, "{n, plural, =1{Eine} =3{Drei} other{{n}}}", "=3 is no plural form"),
        ("i18next", "{{count}} days", "{{cuont}} Tage", "{{count}} was changed to {{cuont}}"),
        ("i18next", "Hi {{name}}", "Hallo {name}}", "{{name}} is broken: {name}}"),
        ("i18next", "Hi {{name}}", "Hallo {{name}}}", "} belongs to no placeholder"),
        ("i18next", "Hi {{name}}", "Hallo {{name}}{{", "{ belongs to no placeholder"),
        ("i18next", "Hi", "Hallo $t()", "$t() was added"),
        ("i18next", "{{d, datetime}}", "{{d, Datum}}", "{{d, Datum}} has a format"),
        ("vue", "Write to a{'@'}b.org", "Schreib an a@b.org", "@ starts a link"),
        ("vue", "Welcome to @:app", "Willkommen bei @:Anwendung", "@:app was changed to @:Anwendung"),
        ("vue", "no tasks | {count} tasks", "なし ｜ {count}件", "｜ does not separate plural forms"),
        ("vue", "one task | {n} tasks", "{n} Aufgaben |", "| has an empty plural form"),
        ("vue", "Yes or no", "Ja | nein", "| separates plural forms"),
        ("vue", "{who} has one | {who} has {n}", "Hat eine | {who} hat {n}", "{who} is missing from form 1"),
        ("rails", "Hello %{name}", "Hola {name}", "%{name} is broken: {name}"),
        ("rails", "Bye %{name}", "Adiós % {name}", "%{name} is broken: % {name}"),
        ("rails", "%<n>d left", "%<n> übrig", "%<n> is not followed by its format"),
        ("laravel", "Send to :name", "Sturen naar :naam", ":name was changed to :naam"),
        ("laravel", "Send to :name", "Envoyer à : name", ":name is broken: : name"),
        ("symfony", "Hello %name%", "Hallo %Name%", "%name% was changed to %Name%"),
        ("qt", "Copy to %2", "Nach % 2 kopieren", "%2 is broken: % 2"),
        ("qt", "Open %1", "1% öffnen", "%1 is broken: 1%"),
        ("webextension", "By $user$", "Von $nutzer$", "$user$ was changed to $nutzer$"),
        ("go-template", "Hi {{.Name}}", "Hallo {{Name}}", "{{.Name}} was changed to {{Name}}"),
        ("go-template", "{{if .A}}a{{end}}", "{{if .A}}b", "{{end}} is missing"),
        (r"pattern:\[\[\w+\]\]", "Hi [[name]]", "Hallo [[Name]]", "[[name]] was changed to [[Name]]"),
        ("", "Welcome, :name", "Willkommen, :nom", ":name was changed to :nom"),
        ("", "Hello $name", "Hallo $nom", "$name was changed to $nom"),
        ("", "Hello %s", "你好 ％s", "%s is broken: ％s"),
        ("", "Go <b>on</b>", "Los <f>jetzt</f>", "<b>…</b> was changed to <f>…</f>"),
    ],
)
def test_one_fault_is_one_finding(formats, source, translation, start):
    [message] = messages(formats, source, translation)
    assert message.startswith(start)
    assert not isinstance(message, Note)


@pytest.mark.parametrize(
    ("formats", "source", "translation"),
    [
        ("android", "50% off", "50 % Rabatt"),
        ("android", "%1$s is %2$s", "%2$s ist %1$s, %1$s"),
        ("android unnumbered", "%1$s is %2$s", "%s ist %s"),
        ("android", "%d%% done", "%,d %% fertig"),
        ("apple", "%ld of %@", "%2$@: %1$lld"),
        ("apple", "Found %#@n@", "%#@anzahl@ gefunden"),
        ("apple", "Found %#@n@", "%lld件"),
        ("apple", "%@ has %lld files", "%1$@ hat %#@n@"),
        ("apple", "Delay: %.2fs", "Verzögerung: %.2f s"),
        ("apple", "%arg posts", "bidalketa %lld"),
        ("", "your%HL%Settings%HL%", "periksa%HL%Pengaturan%HL%Anda"),
        ("vue", "{0} like | {0} likes", "{n} Like | {n} Likes"),
        ("apple", "waved", "%#@count@"),
        ("apple", "Full", "100 % voll"),
        ("java", "{0} is bad", "{0} n''est pas '{'bon'}'"),
        ("java", "{0} files", CHOICE),
        ("properties", "It is bad", "Ce n'est pas bon"),
        ("properties", "Open '{0}'", "„{0}“ öffnen"),
        ("dotnet", "{0:N2} of {1}", "{{{1,-5}}}: {0:N0}"),
        ("icu", "Photo of {name}", "L'image d''{name}"),
        ("icu", "Open '{name}'", "„{name}“ öffnen"),
        ("icu", "Use '{' here", "Nimm '{' hier"),
        ("icu", "{t, time, ::h:mm z}", "{t, time, ::H:mm z}"),
        ("python-brace", "Hi {a}", "{{ Hallo {a}"),
        ("flutter", "Album of {owner}", "Album d'{owner}"),
        ("i18next", "Hi {{name}}", "Hallo {{- name }}"),
        ("vue", "one task | {n} tasks", "{count}件"),
        ("vue", "{n} tasks", "{n} задача | {n} задачи | {n} задач"),
        ("vue", "Write to a@b.org", "Schreib an a@b.org"),
        ("rails", "%{n}% done", "%%%{n} bitti"),
        ("laravel", "The :attribute is bad", ":Attributeが不正です"),
        ("laravel", "{0} None|[1,*] :count items", "{0} Keine|{1} Eins|[2,*] :count Stück"),
        ("symfony", "{0} None|]0,Inf[ %count% items", "%count% 件"),
        ("rails", "<strong>By</strong> %{a}", "%{a} <b>raporladı</b>"),
        ("properties", "<html>Not found", "<html>Introuvable</html>"),
        ("qt", "Zoom to 100%", "%100 yakınlaştır"),
        ("go-template", "Hi {{.Name}}", "Hallo {{ .Name }}"),
    ],
)
def test_what_the_platform_shows_rightly_passes(formats, source, translation):
    assert messages(formats, source, translation) == []


@pytest.mark.parametrize(
    ("formats", "language", "source", "translation", "expected"),
    [
        ("icu", "fr", PLACES, "{n, selectordinal, one {Premier} other {#e}}", []),
        ("icu", "sv", PLACES, "{n, selectordinal, one {Första} other {#:e}}", ["{n} is missing"]),
        ("icu", "en", PLACES, "{n, selectordinal, one {#st} two {#nd} other {#th}}", ["form few is missing"]),
        ("fluent", "fr", FLUENT_PLACES % "{ $n }st", FLUENT_PLACES % "Premier", []),
        ("fluent", "sv", FLUENT_PLACES % "{ $n }st", FLUENT_PLACES % "Första", ["{$n} is missing"]),
        ("flutter", "ru", ARB_FILES, "{n, plural, =1{{n} а} few{{n} б} many{{n} в} other{{n} г}}", []),
        ("flutter", "ru", ARB_FILES, "{n, plural, =1{а} few{{n} б} other{{n} г}}", ["{n} is missing"]),
        ("icu", "ru", FILES, "{n, plural, =1{а} few{# б} other{# г}}", ["form one is missing"]),
        ("icu", "fr", ARB_FILES, "{n, plural, one{Un fichier} other{# fichiers}}", []),
        ("icu", "fr", FILES, "{n, plural, one{Un fichier} other{# fichiers}}", ["{n} is missing"]),
    ],
)
def test_a_choice_is_held_to_its_languages_forms(formats, language, source, translation, expected):
    assert messages(formats, source, translation, language) == expected


def test_every_branch_is_checked():
    source = "{k, select, " + " ".join(f"k{n} {{{{name}} {n}}}" for n in range(300)) + " other {x}}"
    assert messages("icu", source, source.replace("{name} 299", "299")) == ["{name} is missing"]


@pytest.mark.parametrize(
    ("singular", "expected"), [("%2$s sent one", []), ("%2$s sent %1$d", ["%1$d is missing"])]
)
def test_french_one_may_follow_a_source_that_has_no_count(singular, expected):
    general = "%2$s sent %1$d letters"
    form = Plural("one", False, general, f"{singular} {general}")
    assert messages("android unnumbered", general, "%2$s a envoyé une lettre", "fr", form) == expected


@pytest.mark.parametrize(
    ("translation", "expected"), [("In %1$s mit einem Fehler", []), ("Mit %2$s Fehler", ["%1$s is missing"])]
)
def test_the_count_is_the_argument_whose_noun_changes(translation, expected):
    singular, general = "Done in %1$s with %2$s error", "Done in %1$s with %2$s errors"
    form = Plural("one", True, general, f"{singular} {general}")
    assert messages("android unnumbered", singular, translation, form=form) == expected


def test_a_form_may_show_the_count_that_its_platform_gives():
    form = Plural("other", False, "Delete the files?", "Delete the file?")
    assert messages("i18next", form.general, "{{count}} Dateien löschen?", form=form) == []
    assert messages("i18next", form.general, "{{count}} Dateien löschen?") == ["{{count}} was added"]


@pytest.mark.parametrize(
    ("formats", "source", "translation", "kind"),
    [
        ("android", "Hello %s", "Hallo %d", Fatal),
        ("android", "Open", "%d%d", Fatal),
        ("android", "Hello %s", "Hallo", str),
        ("icu", FILES, "{n, plural, one {#}}", Fatal),
        ("rails", "Post:<br />%{a}", "Beitrag: %{a}", Note),
        ("android", "It is off.", "<b>Es ist aus.</b>", Note),
        ("rails", "It is off.", "<b>Es ist aus.</b>", str),
        ("i18next", "Welcome", "Willkommen bei $t(app)", str),
        ("gettext python", "Hello %s", "Hallo", Fatal),
        ("braces", "Photo of {name}", "Photo d'{name}", Risk),
        ("i18next", "Welcome to $t(app)", "Willkommen im Notizbuch", Note),
    ],
)
def test_a_fault_says_how_grave_it_is(formats, source, translation, kind):
    assert [type(message) for message in messages(formats, source, translation)] == [kind]


@pytest.mark.parametrize(
    ("formats", "language", "kind"), [("rails", "tr", Note), ("i18next", "tr", str), ("", "de", str)]
)
def test_turkish_does_without_its_form_for_one_where_the_platform_falls_back(formats, language, kind):
    form = Plural("other", False, "a", "a", missing=("one",))
    assert [type(message) for message in messages(formats, "a", "b", language, form)] == [kind]


def test_a_qt_form_for_one_number_may_leave_out_its_only_argument():
    assert messages("qt", "%1 s", "ثانيتان", "ar", Plural("two", True, "%1 s", "%1 s", ("%n",))) == []


def test_a_form_that_only_millions_reach_is_a_note():
    [message] = messages("", "a", "b", "fr", Plural("one", False, "a", "a", rare=("many",)))
    assert isinstance(message, Note)
    assert message == "form many is missing, which only numbers such as 1000000 need"


@pytest.mark.parametrize(
    ("language", "form", "expected"),
    [
        ("ru", Plural("few", False, "", ""), "2 3 4 22"),
        ("ru", Plural("other", False, "", ""), "1.5"),
        ("sv", Plural("one", False, "", "", ordinal=True), "1 2 21 22"),
        ("lv", Plural("2", True, "", "", counts=(0,)), "0"),
    ],
)
def test_a_form_has_examples(language, form, expected):
    assert (
        plural.examples(Segment("1", "", "", details=Details(language=language, plural=form)))
        == expected.split()
    )


@pytest.mark.parametrize(
    ("formats", "source", "translation", "message"),
    [
        ("android", "%.1f km", "%,1f km", "%,1f shows six decimals; write %.1f in every language"),
        ("android", "%.1f km", "%,.1f km", None),
        ("i18next", "See $t(help)", "Siehe $t(help", "$t( is not closed, and is shown as it stands"),
        (
            "i18next",
            "At {{- url}}",
            "Bei {{url}}",
            "{{url}} has lost its -, so its value may be shown escaped",
        ),
        ("i18next", "At {{- url}}", "Bei {{-url}}", None),
        ("gettext python", "%d%% done", "%d% fertig", "% stands alone; write %% for a percent sign"),
        ("gettext c", "% dms", "% dms lang", None),
        ("qt", "<p>One</p><p>Two</p>", "<p>Eins, zwei</p>", "<p>…</p> is missing"),
    ],
)
def test_a_slip_within_a_code_is_named_once(formats, source, translation, message):
    assert messages(formats, source, translation) == ([message] if message else [])


def test_a_number_without_its_dollar_passes_where_java_shows_the_same():
    assert not messages("java-printf", "%1$s of %2$s", "%1s von %2s")
