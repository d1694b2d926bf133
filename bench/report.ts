import { formatSetup, markdownTable } from './markdown.ts';
import type { SystemResult } from './measure/measure-system.ts';

/** A figure for which less is better. */
interface Column {
  title: string;
  decimals: number;
  read(result: SystemResult): number;
}

/** The results as Markdown. The ratios are left out unless both a peer and the engine ran. */
export function formatReport(results: SystemResult[], workloadNames: string[]): string {
  const columns = columnsFor(workloadNames);
  const peers = results.filter(({ system }) => system.role === 'peer');
  const engines = results.filter(({ system }) => system.role === 'engine');

  const sections = [
    'CPU ms per turn:',
    formatTable(results, columns, (result, column) => column.read(result).toFixed(column.decimals)),
  ];
  if (peers.length > 0 && engines.length > 0) {
    sections.push(
      'Ratio to the cheaper peer in each column (less is better):',
      formatTable(engines, columns, (result, column) => {
        const cheapest = Math.min(...peers.map((peer) => column.read(peer)));
        return (column.read(result) / cheapest).toFixed(2);
      }),
    );
  }
  sections.push(formatSetup(results.map(({ system }) => system)));
  return sections.join('\n\n');
}

function columnsFor(workloadNames: string[]): Column[] {
  const columns = workloadNames.map((name): Column => ({
    title: name,
    decimals: 1,
    read: ({ workloads }) => workloads.get(name)?.cpuMsPerTurn ?? NaN,
  }));
  if (workloadNames.includes('new')) {
    columns.push({
      title: 'First token p50 (new), ms',
      decimals: 1,
      read: ({ workloads }) => workloads.get('new')?.firstTokenP50Ms ?? NaN,
    });
  }
  columns.push({
    title: 'Peak MB',
    decimals: 0,
    read: ({ peakResidentBytes }) => peakResidentBytes / 2 ** 20,
  });
  return columns;
}

function formatTable(
  results: SystemResult[],
  columns: Column[],
  formatCell: (result: SystemResult, column: Column) => string,
): string {
  return markdownTable(
    ['System'],
    columns.map(({ title }) => title),
    results.map((result) => [
      `\`${result.system.name}\``,
      ...columns.map((column) => formatCell(result, column)),
    ]),
  );
}
