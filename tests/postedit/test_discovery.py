"""Each catalogue is checked or named with a reason, and ordinary files are passed over."""

import os
import subprocess
from pathlib import Path

import pytest

from configs.reading import PLAIN, Reading
from corpora import localisation
from postedit.checking import discovery

SOURCE, TRANSLATION, OTHER = '{"a": "Open the file"}', '{"a": "Datei öffnen"}', '{"b": "Another text"}'
PAIR = {"locales/en.json": SOURCE, "locales/de.json": TRANSLATION}


@pytest.fixture
def project(tmp_path_factory, monkeypatch):
    """Writes files into the working folder, whose own name says nothing of translations."""
    monkeypatch.chdir(tmp_path_factory.mktemp("project"))

    def write(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")

    return write


def found(path=".", reading=PLAIN, **options):
    files, skipped = discovery.find([Path(path)], reading, **options)
    return [str(file) for file in files], {str(one.path): one.fails for one in skipped}


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("translation", "source", "language"),
    [
        ("zh-hans.json", "en.json", "zh-Hans"),
        ("sr@latin.json", "en.json", "sr-Latn"),
        ("de_formal.json", "en.json", "de-formal"),
        ("en@pirate.json", "en.json", "en-pirate"),
        ("PT-BR.json", "EN.json", "pt-BR"),
        ("pt_br.json", "en_us.json", "pt-BR"),
        ("kmr.json", "en.json", "kmr"),
        ("qya.json", "en.json", "qya"),
        ("de.i18n.json", "en.i18n.json", "de"),
        ("my_app_zh_Hant_TW.json", "my_app_en.json", "zh-Hant-TW"),
        ("package.nls.zh-cn.json", "package.nls.json", "zh-CN"),
        ("de_informal/a/b.json", "en/a/b.json", "de-informal"),
        ("de/order.de.json", "en-US/order.en-US.json", "de"),
        ("pt-rBR/app.json", "base/app.json", "pt-BR"),
    ],
)
def test_a_language_is_read_as_people_spell_it(translation, source, language, project):
    project({translation: TRANSLATION, source: SOURCE})
    assert found() == ([translation], {})
    assert localisation.pairing(Path(translation), PLAIN)[:3] == (language, "en", (Path(source).absolute(),))


def test_among_folders_of_languages_a_file_name_is_no_language(project):
    project(
        {f"{folder}/{name}.json": SOURCE for folder in ("en", "de") for name in ("user", "user-id", "id")}
    )
    files, skipped = found()
    assert (files, skipped) == (["de/id.json", "de/user-id.json", "de/user.json"], {})
    assert {localisation.pairing(Path(file), PLAIN).language for file in files} == {"de"}


def test_the_target_language_is_only_for_a_file_that_names_none(project):
    project({**PAIR, "locales/german.json": TRANSLATION})
    reading = Reading(target_language="fr", source_file="locales/en.json")
    languages = {file: localisation.pairing(Path(file), reading).language for file in found(".", reading)[0]}
    assert languages == {"locales/de.json": "de", "locales/german.json": "fr"}


def test_ordinary_files_make_no_noise(project):
    settings = '{"name": "app", "main": "index.js"}'
    names = [
        *(
            "package.json",
            "tsconfig.json",
            "tsconfig.es.json",
            "locales/api.json",
            "locales/percentages.json",
        ),
        *(
            "data/user.json",
            "data/id.json",
            "is-valid.json",
            "packages/i18n/package.json",
            "locales/qqq.json",
        ),
        "application.yml",
        "application-it.yml",
        "docker-compose.yml",
        ".github/workflows/ci.yml",
    ]
    project({**PAIR, **dict.fromkeys(names, settings), "src/It.php": "<?php class It {}", "a.ts": "let a;"})
    assert found() == (["locales/de.json"], {})


@pytest.mark.parametrize(
    ("name", "content", "fails"),
    [
        ("locales/German.json", TRANSLATION, True),
        ("locales/_missing_de.json", OTHER, True),
        ("locales/fr.yml", "fr:\n  a: Ouvrir", True),
        ("admin/i18n/de.json", OTHER, True),
        ("admin/app_de.arb", OTHER, True),
        ("admin/de.json", OTHER, False),
        ("admin/lang/german.json", OTHER, False),
    ],
)
def test_a_catalogue_that_cannot_be_checked_is_named_until_it_is_excluded(name, content, fails, project):
    project({**PAIR, name: content})
    assert found() == (["locales/de.json"], {name: fails})
    assert "--exclude" in discovery.find([Path()], PLAIN).skipped[0].reason
    assert found(excluded=[name]) == (["locales/de.json"], {})


def test_files_for_several_languages_are_named_wherever_they_stand(project):
    names = ["data/app_de.json", "data/app_pt_BR.json", "de/a/b.json", "fr/a/b.json"]
    project({**PAIR, **dict.fromkeys([*names, "data/user_id.json"], OTHER)})
    assert found()[1] == dict.fromkeys(names, False)


def test_among_several_sources_a_file_is_compared_with_the_one_that_it_is_named_like(project):
    project({f"{name}.{code}.json": SOURCE for name in ("app", "mail", "web") for code in ("en", "de")})
    project({"mail.German.json": TRANSLATION, "other.json": TRANSLATION})
    assert found()[1] == {"mail.German.json": True}


def test_a_file_of_a_language_folder_that_the_source_folder_lacks_fails(project):
    project({"en/a.json": SOURCE, "de/a.json": TRANSLATION, "de/b.json": OTHER, "German/a.json": TRANSLATION})
    assert found() == (["de/a.json"], {"German/a.json": True, "de/b.json": True})


@pytest.mark.parametrize(
    ("ending", "content"), [("js", "export default {}"), ("php", "<?php\n$lang = [];\n$lang['a'] = 'Open';")]
)
def test_a_folder_in_a_format_that_is_not_read_is_named_once(ending, content, project):
    project({**PAIR, **{f"web/i18n/{code}.{ending}": content for code in ("en", "de", "fr")}})
    assert found() == (["locales/de.json"], {"web/i18n": False})


def test_an_emptied_file_and_one_behind_a_long_comment_are_checked(project):
    strings = '<resources><string name="a">Open</string></resources>'
    qt = f'<?xml version="1.0"?>\n<!-- {"Licence. " * 9000} -->\n<TS version="2.1" language="de"></TS>'
    project({"values/strings.xml": strings, "values-de/strings.xml": "", "app_de.ts": qt})
    assert found() == (["app_de.ts", "values-de/strings.xml"], {})


def test_a_path_that_holds_nothing_fails_although_another_holds_something(project):
    project({**PAIR, "docs/a.md": ""})
    files, skipped = discovery.find([Path("locales"), Path("docs")], PLAIN)
    assert (len(files), [(one.path.name, one.fails) for one in skipped]) == (1, [("docs", True)])


@pytest.mark.parametrize("is_clone", [False, True])
def test_a_linked_folder_is_followed_or_named(is_clone, project):
    project({"app/en/a.json": SOURCE, "shared/german/a.json": TRANSLATION})
    for link, target in {
        "de": "../shared/german",
        "up": "..",
        "assets": "../shared",
        "fr": "../gone",
    }.items():
        Path("app", link).symlink_to(target)
    if is_clone:
        git("init")
    assert found("app") == (["app/de/a.json"], {"app/assets": False, "app/fr": True})


def test_an_unreadable_folder_is_named(project, monkeypatch):
    project({"en/a.json": SOURCE, "de/a.json": TRANSLATION, "fr/a.json": TRANSLATION, "cache/a": ""})
    listing = os.scandir

    def refusing(path):
        # Permissions would not stop a test that runs as root.
        if Path(path).name in ("fr", "cache"):
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert found() == (["de/a.json"], {"cache": False, "fr": True})


def test_a_submodule_that_is_not_checked_out_is_named(project):
    project({**PAIR, ".gitmodules": '[submodule "x"]\n\tpath = vendor/x\n'})
    for name in ("translations", "vendor/x", "empty"):
        Path(name).mkdir(parents=True)
    git("init")
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},translations")
    assert found() == (["locales/de.json"], {"translations": True, "vendor/x": False})


def test_what_git_ignores_is_passed_over_unless_it_is_asked_for(project):
    project({**PAIR, ".gitignore": "build\n", "build/a/en.json": SOURCE, "build/a/de.json": TRANSLATION})
    git("init")
    assert found() == (["locales/de.json"], {})
    assert found("build") == found("build/a") == (["build/a/de.json"], {})


@pytest.mark.parametrize("pattern", ["app/old", "old", "old/", "app/old/*.json"])
def test_what_is_excluded_does_not_depend_on_the_working_folder(pattern, project, monkeypatch):
    project({f"app/{folder}/{name}.json": SOURCE for folder in ("old", "new") for name in ("en", "de")})
    git("init")
    top = Path.cwd()
    for folder, path in ((".", "."), ("app/old", "../.."), ("app/new", str(top)), ("..", top.name)):
        monkeypatch.chdir(top / folder)
        files, skipped = found(path, excluded=[pattern, top.parent.name])
        assert ([Path(file).resolve() for file in files], skipped) == ([top / "app/new/de.json"], {})


def test_some_languages_can_be_asked_for(project):
    project({f"{code}.json": SOURCE for code in ("en", "de", "pt", "pt_BR", "fr")})
    assert found(languages=["pt", "FR"]) == (["fr.json", "pt.json", "pt_BR.json"], {})
    assert found(languages=["pt-br"]) == (["pt_BR.json"], {})


@pytest.mark.parametrize(
    ("source", "translation", "text"),
    [
        ("locales/en.json", "locales/de.json", SOURCE),
        ("locales/en/admin/app.json", "locales/de/admin/app.json", SOURCE),
        ("src/m.properties", "src/m_de.properties", "a=Open the file"),
        ("Base.lproj/A.strings", "de.lproj/A.strings", '"a" = "Open the file";'),
        (
            "values/strings.xml",
            "values-de/strings.xml",
            '<resources><string name="a">Go</string></resources>',
        ),
    ],
)
def test_a_source_that_is_named_stands_for_its_translations(source, translation, text, project):
    project({source: text, translation: text, "locales/app.en.json": SOURCE, "locales/app.de.json": SOURCE})
    assert found(source) == ([translation], {})


def test_a_language_in_an_unread_form_beside_a_source_fails(project):
    project(PAIR | {"locales/it.json5": TRANSLATION, "locales/de.js": "", "locales/index.js": ""})
    assert found() == (["locales/de.json"], {"locales/it.json5": True})
    assert found(languages=["de"]) == found(excluded=["*.json5"]) == (["locales/de.json"], {})
