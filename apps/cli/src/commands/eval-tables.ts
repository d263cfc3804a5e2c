import { TABLE_STYLE } from "@galley/command";
import { printable } from "@galley/formats";
import Table from "cli-table3";

export function rate(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export function plainTable(head: string[], rows: (string | number)[][]): string {
  const colAligns = head.map((_, i) => (i === 0 ? "left" : "right"));
  const table = new Table({ head, colAligns, style: TABLE_STYLE });
  table.push(...rows.map((row) => row.map((cell) => printable(String(cell)))));
  return table.toString();
}
