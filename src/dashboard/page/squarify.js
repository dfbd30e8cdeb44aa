/**
 * Shares out `box` among `sizes`, which are positive, in rectangles that are nearly square if the largest come
 * first. Strips are laid along the shorter side, and each takes items for as long as that improves its worst one.
 */
export function squarify(sizes, box) {
  const scale = (box.width * box.height) / sizes.reduce((sum, size) => sum + size, 0);
  const areas = sizes.map((size) => size * scale);
  const boxes = [];
  let { x, y, width, height } = box;
  for (let start = 0; start < areas.length;) {
    const isColumn = width >= height;
    const side = isColumn ? height : width;
    let strip = { end: start, area: 0, least: Infinity, most: 0, worst: Infinity };
    while (strip.end < areas.length) {
      const next = areas[strip.end];
      const grown = { end: strip.end + 1, area: strip.area + next, least: Math.min(strip.least, next), most: Math.max(strip.most, next) };
      const square = (grown.area / side) ** 2;
      grown.worst = Math.max(square / grown.least, grown.most / square);
      if (grown.worst > strip.worst) break;
      strip = grown;
    }
    const thickness = strip.area / side;
    for (let along = 0; start < strip.end; start++) {
      const length = areas[start] / thickness;
      boxes.push(isColumn ? { x, y: y + along, width: thickness, height: length } : { x: x + along, y, width: length, height: thickness });
      along += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}
