/** Just enough to check JSON from a file, and to say where it goes wrong. */

export type Check<T> = (value: unknown, path: string) => T;

export class ShapeError extends Error {}

function kind<T>(wanted: string, holds: (value: unknown) => boolean): Check<T> {
  return (value, path) => {
    if (!holds(value)) throw new ShapeError(value === undefined ? `${path} is missing` : `${path} is not ${wanted}`);
    return value as T;
  };
}

export const text = kind<string>("text", (value) => typeof value === "string");
export const flag = kind<boolean>("true or false", (value) => typeof value === "boolean");
export const amount = kind<number>("a number from 0", (value) => Number.isFinite(value) && Number(value) >= 0);
const anyList = kind<unknown[]>("a list", Array.isArray);
const anyObject = kind<Record<string, unknown>>("an object", (value) => typeof value === "object" && value !== null);

export function orNull<T>(check: Check<T>): Check<T | null> {
  return (value, path) => (value === null ? null : check(value, path));
}

export function list<T>(check: Check<T>): Check<T[]> {
  return (value, path) => anyList(value, path).map((item, index) => check(item, `${path}[${index}]`));
}

export function object<T>(fields: { [Name in keyof T]: Check<T[Name]> }): Check<T> {
  return (value, path) => {
    const given = anyObject(value, path);
    const checks = Object.entries<Check<unknown>>(fields);
    return Object.fromEntries(
      checks.map(([name, check]) => [name, check(given[name], path ? `${path}.${name}` : name)]),
    ) as T;
  };
}
