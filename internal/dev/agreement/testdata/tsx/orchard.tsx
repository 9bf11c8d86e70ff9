// Shows the trees of an orchard.
import { useState, type ReactNode } from "react";
import type { Tree } from "./orchard";

interface Props<T> {
  items: readonly T[];
  render(item: T): ReactNode;
}

const List = <T,>({ items, render }: Props<T>) => (
  <ul className="list">
    {items.map((item, i) => (
      <li key={i}>{render(item)}</li>
    ))}
  </ul>
);

/** Lists the trees whose fruit starts with what was typed. */
export default function Orchard({ trees, ...rest }: { trees: Tree[] }) {
  const [query, setQuery] = useState<string>("");
  const shown = trees.filter((tree) => tree.fruit.startsWith(query));
  return (
    <>
      <input {...rest} value={query} aria-label='Fruit' onChange={(event) => setQuery(event.target.value)} />
      {/* The count comes first. */}
      {shown.length > 0 ? <h2>{`${shown.length} trees`}</h2> : <p>None &mdash; try again.</p>}
      <List<Tree> items={shown} render={(tree) => <b>{tree.id.replace(/^tree-/, "")}</b>} />
    </>
  );
}
