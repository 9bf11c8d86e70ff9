// Keeps track of the trees in an orchard.
import { EventEmitter } from "node:events";
import type { Logger } from "./logger";

export enum Season {
  Spring = 1,
  Autumn = 0x2,
}

export interface Tree<Fruit extends string = "apple"> {
  readonly id: `tree-${number}`;
  fruit: Fruit;
  planted?: Date;
  weigh(season: Season): number;
}

type Changes<T> = { -readonly [Key in keyof T]?: T[Key] };
type Unwrapped<T> = T extends Promise<infer Value> ? Value : T;

const ID = /^tree-(\d+)$/u;

/**
 * Tells trees from other values.
 * @param value anything
 */
export function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null && ID.test((value as Tree).id);
}

export abstract class Orchard<T extends Tree> extends EventEmitter implements Iterable<T> {
  #trees = new Map<string, T>();

  constructor(private readonly log: Logger) {
    super();
  }

  abstract load(): Promise<T[]>;

  *[Symbol.iterator](): Iterator<T> {
    yield* this.#trees.values();
  }

  async refresh({ limit = 1_000 }: { limit?: number } = {}): Promise<void> {
    const trees: Unwrapped<ReturnType<this["load"]>> = await this.load();
    for (const tree of trees.slice(0, limit)) {
      this.#trees.set(tree.id, tree);
    }
    this.log.info(`${trees.length} trees\n`);
  }

  change(id: string, changes: Changes<T>): T {
    return Object.assign(this.#trees.get(id)!, changes);
  }
}

export const harvest = <T extends Tree>(trees: readonly T[], season = Season.Autumn): number =>
  trees.reduce((sum, tree) => (tree.planted ? sum + tree.weigh(season) : sum), 0) satisfies number;
