def counted(number: int, noun: str) -> str:
    """Gives "1 file", "2 files" and "2 entries". In a phrase, the noun comes last."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun[:-1]}ies" if noun.endswith(("ry", "cy")) else f"{number} {noun}s"
