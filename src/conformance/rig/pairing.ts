/** A message, content block or input item of any of the three formats. */
interface Item {
  type?: string;
  role?: string;
  id?: string;
  call_id?: string;
  tool_use_id?: string;
  tool_call_id?: string;
  tool_calls?: { id: string }[];
  content?: string | Item[] | null;
}

/** What is wrong with a history in which a call lacks its result, or a result its call. */
export function findUnpaired(request: { messages?: Item[]; input?: Item[] }): string | undefined {
  const open = new Set<string | undefined>();
  const unanswered = () =>
    open.size > 0 ? `No result follows call ${[...open].join()}.` : undefined;

  for (const item of request.messages ?? request.input ?? []) {
    const parts = [item, ...(Array.isArray(item.content) ? item.content : [])];
    const results = parts.flatMap(resultIdsOf);
    const stray = results.find((id) => !open.delete(id));
    if (stray) return `No call comes before result ${stray}.`;

    // Chat Completions and Responses give each result, and Responses each call, an item of its own.
    const isPartOfStep = item.role === 'tool' || item.type?.startsWith('function_call');
    if (!isPartOfStep && open.size > 0) return unanswered();
    for (const id of parts.flatMap(callIdsOf)) open.add(id);
  }
  return unanswered();
}

function callIdsOf({ type, id, call_id, tool_calls = [] }: Item) {
  if (type === 'tool_use') return [id];
  return type === 'function_call' ? [call_id] : tool_calls.map((call) => call.id);
}

function resultIdsOf({ type, call_id, tool_use_id, tool_call_id }: Item): string[] {
  const id = type === 'function_call_output' ? call_id : (tool_use_id ?? tool_call_id);
  return id === undefined ? [] : [id];
}
