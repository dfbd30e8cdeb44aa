"""Draws encoders' shipped bits against their PSNR, as SVG."""

import html
import math

from plot import BOTTOM, COLOURS, HEIGHT, LEFT, TOP, WIDTH

RIGHT = 20


def text(x: float, y: float, words: object, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {more}>{html.escape(str(words))}</text>'


def draw(points: list[tuple[str, str, float, float]]) -> str:
    """Each point is an encoder, a setting, bits for each pixel, and dB. Only settings that are numbers are shown."""
    most = math.ceil(max(point[2] for point in points))
    worst, best = math.floor(min(point[3] for point in points)), math.ceil(max(point[3] for point in points))

    def x(bits: float) -> float:
        return round(LEFT + (bits - 1) / (most - 1) * (WIDTH - LEFT - RIGHT), 1)

    def y(decibels: float) -> float:
        return round(TOP + (best - decibels) / (best - worst) * (HEIGHT - TOP - BOTTOM), 1)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             text(WIDTH / 2, HEIGHT - 10, "shipped bits for each pixel; galley's points show the setting rdo"),
             text(-HEIGHT / 2, 18, "RGBA PSNR, dB", 'text-anchor="middle" transform="rotate(-90)"')]
    for bits in range(1, most + 1):
        parts += [f'<path d="M{x(bits)} {TOP}V{y(worst)}" stroke="#ddd"/>', text(x(bits), y(worst) + 18, bits)]
    for decibels in range(worst, best + 1):
        parts += [f'<path d="M{LEFT} {y(decibels)}H{x(most)}" stroke="#ddd"/>',
                  text(LEFT - 18, y(decibels) + 4, decibels)]
    for number, encoder in enumerate(sorted({point[0] for point in points}, key=len)):
        colour = COLOURS[number]
        own = sorted((x(bits), y(decibels), setting) for name, setting, bits, decibels in points if name == encoder)
        line = " ".join(f"{at_x},{at_y}" for at_x, at_y, _ in own)
        parts += [f'<polyline points="{line}" fill="none" stroke="{colour}"/>',
                  text(x(most) - 8, y(worst) - 12 - 17 * number, encoder, f'fill="{colour}" text-anchor="end"')]
        for at_x, at_y, setting in own:
            parts.append(f'<circle cx="{at_x}" cy="{at_y}" r="4" fill="{colour}"/>')
            if setting.isdigit():
                parts.append(text(at_x - 6, at_y - 6, setting, f'fill="{colour}" text-anchor="end"'))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
            'font-size="12">\n' + "\n".join(parts) + "\n</svg>\n")
