def counted(number: int, noun: str, separator: str = "") -> str:
    """Gives "1 file", "2 files" and "2 entries". In a phrase, the noun comes last. `separator` groups thousands."""
    if number == 1:
        return f"1 {noun}"
    plural = f"{noun[:-1]}ies" if noun.endswith(("ry", "cy")) else f"{noun}s"
    return f"{number:{separator}} {plural}"
