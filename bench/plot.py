"""Draws encoders' speed against their quality, as SVG."""

import html
import math

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 420, 60, 130, 20, 50
COLOURS = ["#c2410c", "#1d4ed8", "#047857", "#7e22ce", "#525252"]


def draw(points):
    """Each point is an encoder, a setting, Mpixel/s, dB and a format."""
    slowest = math.floor(min(math.log10(point[2]) for point in points))
    fastest = max(math.log10(point[2]) for point in points) + 0.1
    worst, best = math.floor(min(point[3] for point in points)), math.ceil(max(point[3] for point in points))

    def x(speed):
        return round(LEFT + (math.log10(speed) - slowest) / (fastest - slowest) * (WIDTH - LEFT - RIGHT), 1)

    def y(decibels):
        return round(TOP + (best - decibels) / (best - worst) * (HEIGHT - TOP - BOTTOM), 1)

    def text(at_x, at_y, words, more='text-anchor="middle"'):
        return f'<text x="{at_x}" y="{at_y}" {more}>{html.escape(str(words))}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             text(WIDTH / 2, HEIGHT - 10, "Mpixel/s on one core"),
             text(-HEIGHT / 2, 18, "RGBA PSNR, dB", 'text-anchor="middle" transform="rotate(-90)"')]
    for power in range(slowest, math.floor(fastest) + 1):
        parts += [f'<path d="M{x(10**power)} {TOP}V{y(worst)}" stroke="#ddd"/>',
                  text(x(10**power), y(worst) + 18, f"{10**power:g}")]
    for decibels in range(worst, best + 1):
        parts += [f'<path d="M{LEFT} {y(decibels)}H{WIDTH - 20}" stroke="#ddd"/>',
                  text(LEFT - 18, y(decibels) + 4, decibels)]
    for number, encoder in enumerate(dict.fromkeys(point[0] for point in points)):
        colour = COLOURS[number % len(COLOURS)]
        for format_name in dict.fromkeys(point[4] for point in points):
            own = sorted((x(speed), y(decibels), setting) for name, setting, speed, decibels, of in points
                         if (name, of) == (encoder, format_name))
            line = " ".join(f"{at_x},{at_y}" for at_x, at_y, _ in own)
            parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}"/>')
            for at_x, at_y, setting in own:
                side = (8, -6, "start") if number == 0 else (-8, 14 if number % 2 else -6, "end")
                parts += [f'<circle cx="{at_x}" cy="{at_y}" r="4" fill="{colour}"/>',
                          text(at_x + side[0], at_y + side[1], f"{encoder} {setting}",
                               f'fill="{colour}" text-anchor="{side[2]}"')]
            if number == 0:
                parts.append(text(WIDTH - 20, own[-1][1] + 14, format_name, 'font-weight="bold" text-anchor="end"'))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
            'font-size="12">\n' + "\n".join(parts) + "\n</svg>\n")
