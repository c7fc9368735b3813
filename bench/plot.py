"""An SVG plot of how many kernels each tool decides within a given time."""
import math
from html import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 60, 700, 20, 350
SHORTEST = 0.01
COLOURS = ("#0072b2", "#d55e00")


def decided_against_time(times: dict[str, list[float]], kernels: int, limit: float) -> str:
    """`times` has, for each tool, the seconds of each kernel that it decides."""
    def x(seconds: float) -> float:
        share = math.log(min(max(seconds, SHORTEST), limit) / SHORTEST, limit / SHORTEST)
        return round(LEFT + (RIGHT - LEFT) * share, 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    def text(left: float, top: float, words: str, anchor: str = "middle", colour: str = "#333") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'

    # Its own background keeps it readable on a dark page.
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for percent in range(0, 101, 20):
        parts += [f'<path d="M{LEFT} {y(percent / 100)}H{RIGHT}" stroke="#ddd"/>',
                  text(LEFT - 8, y(percent / 100) + 4, f"{percent}%", "end")]
    for seconds in (tick for tick in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300) if tick <= limit):
        parts += [f'<path d="M{x(seconds)} {TOP}V{BOTTOM}" stroke="#ddd"/>',
                  text(x(seconds), BOTTOM + 18, f"{seconds} s")]
    parts.append(text((LEFT + RIGHT) / 2, HEIGHT - 8, f"Share of {kernels} kernels decided within this time each"))
    for index, (tool, own) in enumerate(times.items()):
        own = [seconds for seconds in own if seconds <= limit]
        steps = "".join(f"H{x(seconds)}V{y(count / kernels)}" for count, seconds in enumerate(sorted(own), 1))
        parts += [f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}" fill="none" stroke="{COLOURS[index]}" stroke-width="2"/>',
                  text(RIGHT - 8, BOTTOM - 34 + 20 * index, f"{tool}: {len(own)}", "end", COLOURS[index])]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
            'font-family="sans-serif" font-size="14">\n' + "\n".join(parts) + "\n</svg>\n")
