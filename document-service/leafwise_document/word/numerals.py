"""A count, written in one of Word's number formats."""

from string import ascii_lowercase

# Letters and numerals grow with the count, so beyond this it is written in digits.
MAX_SPELT = 3999

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテト",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネ",
    "ganada": "가나다라마바사아자차카타파하",
}
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth "
    "eightieth ninetieth"
)
_HAN = ["", *"一二三四五六七八九"]


def numeral(count: int, form: str) -> str:
    """Digits, for a format that is not known or does not reach so far."""
    if form in ("none", "bullet"):
        return ""
    if form == "decimalZero":
        return f"{count:02}"
    return (_spelt(count, form) if 0 < count <= MAX_SPELT else "") or str(count)


def _spelt(count: int, form: str) -> str:
    if alphabet := _ALPHABETS.get(form):
        rounds, place = divmod(count - 1, len(alphabet))
        return alphabet[place] * (rounds + 1)
    if form.endswith("Roman"):
        return _roman(count).upper() if form == "upperRoman" else _roman(count)
    if form == "ordinal":
        return f"{count}{'th' if count % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    if form in ("cardinalText", "ordinalText") and count < 100:
        return _in_words(count, _CARDINALS if form == "cardinalText" else _ORDINALS).capitalize()
    if form.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")) and count < 100:
        tens, units = divmod(count, 10)
        return f"{_HAN[tens] * (tens > 1)}{'十' * (tens > 0)}{_HAN[units]}"
    return _SERIES.get(form, "")[count - 1 : count]


def _roman(count: int) -> str:
    written = ""
    for worth, letters in _ROMAN.items():
        times, count = divmod(count, worth)
        written += letters * times
    return written


def _in_words(count: int, words: str) -> str:
    tens, units = divmod(count, 10)
    if count > 20 and units:
        return f"{_in_words(10 * tens, _CARDINALS)}-{_in_words(units, words)}"
    return words.split()[count - 1 if count <= 20 else 17 + tens]
