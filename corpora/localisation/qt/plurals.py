"""Qt's own plural rules, which are not CLDR's. The tests compare them with what lrelease compiles."""

from corpora import languages
from corpora.localisation.plural_formulas import Counts, counts_of

_ENDS_IN_1 = "n%10==1 && n%100!=11"
_ENDS_IN_2_TO_4 = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>19)"
_LANGUAGES_BY_FORMULA = {
    "0": "bi bo dz fa fj gn hu id ja jv ko ms my na om su th tr tt vi yo za zh",
    "n!=1": (
        "aa ab af am as ay az ba bg bn ca co da de el en eo es et eu fi fo fur fy gl gu ha he hi ia ie it ka "
        "kk kl km kn ks ku kw ky la lb ln lo mg ml mn mr nb ne nl nn nso oc or pa ps qu rm rn rw sd si sn so "
        "sq ss st sv sw ta te tg tk tn to ts ug ur uz vo wo xh yi zu"
    ),
    "n>1": "br fil fr hy pt ti wa",
    "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5": "ar",
    f"{_ENDS_IN_1} ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "be bs hr ru sh sr uk",
    "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2": "cs sk",
    "n==0 ? 0 : n==1 ? 1 : n<=5 ? 2 : n==6 ? 3 : 4": "cy",
    "n==1 ? 0 : n==2 ? 1 : 2": "dv ga gv ik iu mi sa se sm",
    "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>=3 && n<=19 ? 2 : 3": "gd",
    f"{_ENDS_IN_1} ? 0 : 1": "is",
    f"{_ENDS_IN_1} ? 0 : n%10!=0 && (n%100<10 || n%100>19) ? 1 : 2": "lt",
    f"{_ENDS_IN_1} ? 0 : n!=0 ? 1 : 2": "lv",
    "n%10==1 ? 0 : n%10==2 ? 1 : 2": "mk",
    "n==1 ? 0 : n==0 || (n%100>=1 && n%100<=19) ? 1 : 2": "mo ro",
    "n==1 ? 0 : n==0 || (n%100>=1 && n%100<=10) ? 1 : n%100>=11 && n%100<=19 ? 2 : 3": "mt",
    f"n==1 ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "pl",
    "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3": "sl",
}
FORMULAS = {code: formula for formula, codes in _LANGUAGES_BY_FORMULA.items() for code in codes.split()}


def counts(language: str) -> Counts:
    """It is empty for a language that Qt has no rules for."""
    base = languages.base(language)
    # Portuguese with no region is that of Brazil.
    formula = "n!=1" if base == "pt" and language not in ("pt", "pt-BR") else FORMULAS.get(base)
    return (formula and counts_of(formula)) or {}
