import { figure } from './measure.ts';

const [WIDTH, ROW, LABELS, TOP] = [760, 24, 230, 56];
const TICKS = [0.1, 1, 10, 100];

/** Bars on a logarithmic scale, from the line where both take the same time. */
export function chart(rows: { name: string; ratio: number }[]): string {
  const x = (ratio: number): number => Math.round(LABELS + ((Math.log10(ratio) + 1.2) / 4.2) * (WIDTH - LABELS));
  const bottom = TOP + rows.length * ROW;
  const ticks = TICKS.map(
    (tick) =>
      `<path d="M${x(tick)} ${TOP - 6}V${bottom}" stroke="${tick === 1 ? '#444' : '#ddd'}"/><text x="${x(tick)}" y="${TOP - 12}" text-anchor="middle">${tick}×</text>`,
  );
  const bars = rows.map(({ name, ratio }, index) => {
    const [y, from, to] = [TOP + index * ROW, x(Math.min(ratio, 1)), x(Math.max(ratio, 1))];
    return (
      `<text x="${LABELS - 10}" y="${y + 15}" text-anchor="end">${name}</text>` +
      `<rect x="${from}" y="${y + 3}" width="${to - from}" height="${ROW - 8}" fill="${ratio < 1 ? '#c2571a' : '#1f6fb2'}"/>` +
      `<text x="${to + 6}" y="${y + 15}">${figure(ratio)}×</text>`
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 12}" font-family="sans-serif" font-size="13" fill="#222">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    '<text x="12" y="22" font-size="15" font-weight="bold">Speed-up over a fresh isolated-vm isolate</text>',
    ...ticks,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
