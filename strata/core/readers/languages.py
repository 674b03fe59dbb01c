"""Other languages' words for a record's fields and statuses, put into the English that the readers know."""

from __future__ import annotations

import re

_NAMES = {
    "status": "estado statut stato zustand статус состояние ステータス 状態 状态 狀態 상태"
    " 决策状态 当前状态 決策狀態 current-status decision-status adr-status durum stav tila állapot stare статус-решения"
    " стан trạng-thái",
    "date": "datum fecha дата 日付 日期 날짜 일자",
    "decision": "entscheidung beschluss décision decisión decisão decisione besluit решение"
    " 決定 決定事項 決定内容 决策 决定 決策 결정 결정-사항",
    "context": "kontext hintergrund contexte contexto contesto контекст 背景 上下文 コンテキスト 文脈 배경 맥락",
    "consequences": "konsequenzen folgen conséquences consecuencias consequências последствия"
    " 后果 影响 影響 結果 결과 영향",
}
ENGLISH_NAMES = {word: english for english, others in _NAMES.items() for word in others.split()}

# Another record, as a link, or by its number with or without a title.
_OTHER = r"(?P<other>\[[^\n]{1,300}?\](?:\([^()\n]*\)|\])?|[A-Za-z]*[-_ #]?\d+[^\n,，;；()（）]{0,80}?)"
# Sentences about another record, whose verb comes last or whose direction lies in a particle.
_SENTENCES = [
    (re.compile(form, re.I), english)
    for form, english in (
        (rf"已?经?[被由] ?{_OTHER} ?所?(?P<part>部分)?(?:取代|替代|代替|替换)", "superseded by"),
        (rf"(?:取代|替代|代替)了? ?{_OTHER}(?=$|[,，;；)）。])", "supersedes"),
        (
            rf"{_OTHER} ?(?:により|によって|に|で)、?(?P<part>一部)?(?:置き?換え?|差し替え|代替|廃止)\w*",
            "superseded by",
        ),
        (rf"{_OTHER} ?を(?P<part>一部)?(?:置き?換え?|差し替え|代替)\w*", "supersedes"),
        (rf"{_OTHER} ?(?:에 의해|으?로) ?(?P<part>일부 )?(?:대체|교체)\w*", "superseded by"),
        (rf"{_OTHER} ?[을를] ?(?P<part>일부 )?(?:대체|교체)\w*", "supersedes"),
        (rf"\b(?:durch|von) {_OTHER} (?:ersetzt|abgelöst|überholt)\b", "superseded by"),
        (rf"\b(?:замен[её]н|замещ[её]н)[ао]?(?: на| решением)? (?=[\[A-Z\d]){_OTHER}(?=$|[\s,;.)])", "superseded by"),
        (rf"\bзаменяет {_OTHER}(?=$|[\s,;.)])", "supersedes"),
    )
]
_WORDS = {
    "rejected": r"abgelehnt|verworfen|zurückgezogen|rejetée?|refusée?|rechazad[oa]|rejeitad[oa]"
    r"|отклон[её]н\w*|отвергнут\w*|отозван\w*|却下\w*|棄却|不採用|否決|取り?下げ\w*|撤回\w*|已?被?(?:拒绝|拒絕|否决|驳回|撤回)"
    r"|不采纳|거부됨?|거절됨?|기각됨?|반려됨?|철회됨?",
    "superseded": r"(?:ersetzt|abgelöst)(?! [\[\w])|замен[её]н[ао]?|замещ[её]н[ао]?"
    r"|(?:置き?換え?|差し替え)(?:済み?|られた|された)?|已?被?(?:取代|替代|代替|替换)|(?:대체|교체)(?:됨|되었음)?",
    "deprecated": r"veraltet|überholt|hinfällig|ungültig|obsolète|dépréciée?|obsolet[oa]|устарел\w*"
    r"|устаревш\w*|отмен[её]н\w*|неактуальн\w*|(?:廃止|廃棄)(?:済み?)?|非推奨"
    r"|已?(?:弃用|废弃|废止|作废|过时|棄用|廢棄|失效)|폐기됨?|폐지됨?|사용 중단됨?",
    "accepted": r"akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|acceptée?|aceptad[oa]|aceit[oa]"
    r"|aprobad[oa]|aprovad[oa]|принят\w*|утвержд[её]н\w*|одобрен\w*|реализован\w*|(?:承認|採用|採択|決定|実装)(?:済み?)?|承諾"
    r"|已?(?:接受|采纳|採納|批准|通过|采用|实施|实现|决定|生效)|(?:승인|채택|수락|확정)됨?",
    "proposed": r"vorgeschlagen|entwurf|offen|proposée?|propuest[oa]|propost[oa]|предложен\w*|черновик"
    r"|提案(?:中|済み?)?|検討中|草案|草稿|已?提议中?|待定|제안됨?|초안|검토 ?중",
}
# A word that is denied ("nicht akzeptiert", "未承認") or goes on ("承認待ち") is left as it is, and so is unknown.
_WORD = re.compile(
    r"(?<!\w)(?<!nicht )(?<!не )(?:"
    + "|".join(f"(?P<{english}>{words})" for english, words in _WORDS.items())
    + r")(?!\w)",
    re.I,
)
_MARKS = str.maketrans({"（": " (", "）": ")", "，": ", ", "；": "; ", "。": ". ", "、": ", ", "：": ": "})
_OTHER_BESIDE = re.compile(r"^(\W*superseded)\W*?[(:—–-] ?(?=\[|[A-Za-z]*[- ]?\d{1,4}\b(?!-\d))")


def status_in_english(text: str) -> str:
    """A status field with the words that are known replaced, and all else as it was."""
    return "\n".join(map(_line_in_english, text[:2000].split("\n"))) + text[2000:]


def _line_in_english(line: str) -> str:
    said = line
    for pattern, english in _SENTENCES:
        if found := pattern.search(said):
            partly = "partly " * bool(found.groupdict().get("part"))
            said = f"{said[: found.start()]} {partly}{english} {found['other'].strip()}{said[found.end() :]}"
    said = _WORD.sub(lambda found: found.lastgroup or "", said)
    if said == line:
        return line
    # "Replaced (ADR-3)" names the successor.
    return " ".join(_OTHER_BESIDE.sub(r"\1 by (", said.translate(_MARKS)).split())
