"""Korean, Japanese and Chinese text as tokens, without a dictionary.

Particles give roles and endings are dropped. What is left is compared by the word in Korean and in katakana, and by
the character in Chinese characters.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.claims import english
from strata.core.claims.quantities import amount
from strata.core.claims.tokens import BE, FILLER, JOIN, LIGHT, MARK, NOT, PAUSE, POST, WORD, Token, listed

Meaning = tuple[str, str]


def _table(kind: str, groups: str) -> dict[str, Meaning]:
    return {word: (kind, group.split()[0]) for group in groups.split(",") for word in group.split()[1:]}


_UNITS = {
    spelling: unit
    for spelling, (_, unit) in _table(
        WORD,
        "ms 밀리초 ミリ秒 毫秒, second 초 秒 秒間 秒钟, minute 분 分 分間 分钟 分鐘,"
        "hour 시간 時間 小时 小時 个小时,"
        "day 일 日 日間 天, week 주 주일 週 週間 周 星期 个星期,"
        "month 개월 달 か月 ヶ月 カ月 个月 個月, year 년 年 年間,"
        "percent 퍼센트 パーセント, won 원, yen 円,"
        "usd 달러 ドル 美元, clock 시 時 点 點, count 개 번 회 回 個 个 次 件 台",
    ).items()
}
_DIGITS = {c: n for n, cs in enumerate(listed("零〇 一 二两兩 三 四 五 六 七 八 九")) for c in cs}
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10000, "천": 1000, "만": 10000}
_NATIVE = {word: n for n, word in enumerate(listed("한 두 세 네 다섯 여섯 일곱 여덟 아홉 열"), 1)}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_NUMERAL = f"[{''.join(_DIGITS)}十百千万]{{1,9}}"
_RUN = re.compile(
    r"(?P<date>(?:(\d{4}) ?[년年] ?)?(\d\d?) ?[월月] ?(\d\d?) ?[일日号])"
    rf"|(?P<number>(?<![A-Za-z0-9.:-])\d[\d,]{{0,15}}(?:\.\d+)?[万만千천]?|{_NUMERAL}"
    rf"|(?<![가-힣])(?:{'|'.join(_NATIVE)})(?= )) ?(?P<unit>{_UNIT})"
    r"|(?P<hangul>[가-힣]+)|(?P<hiragana>[ぁ-ゟ]+)|(?P<katakana>[ァ-ヺー]+)|(?P<pause>[、。])"
    rf"|(?P<han>(?:(?!{_NUMERAL} ?(?:{_UNIT}))[㐀-鿿々])+)"
)

_KOREAN_PARTICLES = _table(
    POST,
    "subject 은 는 이 가 께서, object 을 를, of 의, in 에 에는 에서 에서는 에도,"
    "to 으로 로 으로는 까지 에게, from 부터 로부터 "
    "으로부터, than 보다, with 와 과, per 마다",
)
_KOREAN_PARTICLE = re.compile(f"(.*?)({'|'.join(_KOREAN_PARTICLES)})")
_KOREAN_ENDING = re.compile(
    "(.*?)(?:입니다|이다|이에요|예요|이며|이고|이므로|이니까|이니|이라서|이었다|였다|"
    "합니다|한다|하다|해요|했다|했습니다|하고|하며|하므로|"
    "하니|하여|해야|하지|하는|하세요|함|됩니다|된다|되다|돼요|되었다|됐다|되고|되며|되므로|되니|되어|되지|되는|됨|습니다|는다|다)"
)
_KOREAN_WORDS = {
    **_table(WORD, "after 후 뒤 이후, before 전 이전, max 최대, min 최소, timeout 타임아웃, databas 데이터베이스 디비"),
    **_table(LIGHT, "use 사용 이용 쓴 씁니 설정, keep 저장 보관 보존"),
    **_table(NOT, "not 안 못"),
    **_table(FILLER, "- 우리 저희 현재 지금 항상 모든 그 이 더 이상 있 동안 간 것"),
    **_table(JOIN, "and 그리고 및 하지만, or 또는"),
}
_KOREAN_NOT = ("않", "아니", "아닙", "아님", "없")

_KANA = {
    **_table(
        POST,
        "subject は が, object を, of の, in に で には では にて,"
        "to へ まで, from から, than より, with と, per ごとに",
    ),
    **_table(NOT, "not ない ません なかった ませんでした ではない ではありません じゃない ず"),
    **_table(JOIN, "and ので ため そして および, or または"),
    **_table(
        FILLER,
        "- です だ である でした ます ました する します した しました して し される されます "
        "された されて され います いる い "
        "なる なります なった なり ある あります あり ください こと この その すべて も な る た て り う っ わ",
    ),
}
_HAN = {
    **_table(WORD, "after 后 後 之后 以后 以後, before 前 之前 以前, max 最大 最多 上限, min 最小 最少 至少 下限"),
    **_table(LIGHT, "use 使用 利用 采用 採用 使 設定 设置, keep 保存 存储 保留 保持 存放"),
    **_table(FILLER, "- 現在 现在 目前 当前 我们 我們 私 所有"),
}
_CHINESE = {
    **_HAN,
    **{
        word: (WORD, word)
        for word in listed("用户 不同 未来 无线 非常 会议 会话 行为 在线 存在 到期 目的 过期 首都 从库")
    },
    **_table(LIGHT, "use 用"),
    **_table(BE, "is 是 为 為"),
    **_table(NOT, "not 不 没 没有 沒有 未 不再 无 非"),
    **_table(MARK, "from 从 從, to 到 向 至, by 被 由, than 比, per 每"),
    **_table(POST, "of 的"),
    **_table(JOIN, "and 和 与 并且 但是 所以 因此 由于 因为 既然, or 或 或者, if 如果"),
    **_table(FILLER, "- 在 于 了 都 会 将 就 已 已经 也 请 即"),
}


def tokens(text: str) -> list[Token]:
    out: list[Token] = []
    japanese = re.search("[ぁ-ヺ]", text) is not None
    done = 0
    for run in _RUN.finditer(text):
        out += english.tokens(text, done, run.start())
        attached = bool(out) and out[-1].end == run.start()
        done = run.end()
        if run["date"] or run["number"]:
            term, sort = _quantity(run)
            out.append(Token(WORD, term, run[0], run.start(), done, sort))
        elif run["katakana"]:
            out.append(Token(WORD, run[0].rstrip("ー"), run[0], run.start(), done))
        elif run["pause"]:
            out.append(Token(PAUSE, ",", run[0], run.start(), done))
        elif run["hangul"]:
            found = _korean(run[0], attached)
            out += [Token(kind, term, run[0], run.start(), done) for kind, term in found if kind != FILLER]
        else:
            out += _longest(run, _KANA if run["hiragana"] else _HAN if japanese else _CHINESE)
    out += english.tokens(text, done, len(text))
    # "ではない" and "이 아니다" deny; their particle gives no role.
    return [t for t, then in zip(out, [*out[1:], None], strict=False) if not _leads_denial(t, then)]


def _leads_denial(token: Token, then: Token | None) -> bool:
    return token.kind == POST and then is not None and then.kind == NOT and then.text.startswith("아")


def _quantity(run: re.Match[str]) -> tuple[str, str]:
    if run["date"]:
        return (f"{run[2]}-" if run[2] else "") + f"{int(run[3]):02}-{int(run[4]):02}", "#date"
    number, unit = _number(run["number"]), _UNITS[run["unit"]]
    if unit == "clock":
        return f"{int(number):02}:00", "#time"
    if unit == "year" and number > 1000:
        return f"{number:.15g}", "#date"
    return (f"{number:.15g}", "#count") if unit == "count" else amount(number, unit)


def _number(text: str) -> float:
    if text in _NATIVE:
        return _NATIVE[text]
    if text[0].isdecimal():
        return float(text.rstrip("万만千천").replace(",", "")) * _POWERS.get(text[-1], 1)
    total = digits = 0
    for character in text:
        if character == "万":
            total, digits = (total + digits or 1) * 10000, 0
        elif character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return total + digits


def _korean(word: str, attached: bool) -> list[Meaning]:
    """`attached` says that the word follows a number or a Latin name directly, so it may be a bare particle."""
    if word.startswith(_KOREAN_NOT):
        return [(NOT, "not")]
    if word in _KOREAN_WORDS and not (attached and word in _KOREAN_PARTICLES):
        return [_KOREAN_WORDS[word]]
    base, tail = word, []
    if ending := _KOREAN_ENDING.fullmatch(word):
        base = ending[1]
    elif (particle := _KOREAN_PARTICLE.fullmatch(word)) and _may_end(particle[1], particle[2], attached):
        base, tail = particle[1], [_KOREAN_PARTICLES[particle[2]]]
    base = base.removesuffix("들")
    return [_KOREAN_WORDS.get(base, (WORD, base)), *tail] if base else tail


def _may_end(base: str, particle: str, attached: bool) -> bool:
    """A short noun can end in what looks like a particle: 경로 is not 경 and 로."""
    if not base:
        return attached
    return len(base) > 1 or base in _KOREAN_WORDS or particle in ("은", "는", "을", "를", "에", "에서")


def _longest(run: re.Match[str], table: dict[str, Meaning]) -> Iterator[Token]:
    text, at = run[0], 0
    while at < len(text):
        size = next((size for size in range(min(7, len(text) - at), 1, -1) if text[at : at + size] in table), 1)
        word = text[at : at + size]
        kind, term = table.get(word, (WORD, word))
        if kind != FILLER:
            yield Token(kind, term, word, run.start() + at, run.start() + at + size)
        at += size
