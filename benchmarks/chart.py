"""Draws groups of bars as SVG, in colours that read on a light page and on a dark one."""

from html import escape

WIDTH, ROW, LEFT, LONGEST = 680, 20, 190, 430
OURS, THEIRS = "#e09a1b", "#8b949e"


def bar_chart(title, groups):
    """Each group maps names to values, and has a scale of its own."""
    parts, top = [_text(0, 0, title, 'font-weight="bold"')], ROW * 3 // 2
    for group, values in groups.items():
        parts.append(_text(0, top, group, 'font-weight="bold"'))
        for name, value in values.items():
            length, colour = round(LONGEST * value / max(values.values())), OURS if name == "symhive" else THEIRS
            parts.append(_text(LEFT - 8, top, name, 'text-anchor="end"'))
            parts.append(f'<rect x="{LEFT}" y="{top + 2}" width="{length}" height="15" rx="2" fill="{colour}"/>')
            parts.append(_text(LEFT + length + 6, top, f"{value:.3g}" if value >= 10 else f"{value:.2f}"))
            top += ROW
        top += ROW // 2
    size = f'width="{WIDTH}" height="{top}" font-family="sans-serif" font-size="13" fill="#768390"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>", ""])


def _text(left, top, words, attributes=""):
    return f'<text x="{left}" y="{top + 14}" {attributes}>{escape(words)}</text>'
