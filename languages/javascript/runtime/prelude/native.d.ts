/** What main.c, files.c and values.c give the prelude. Its files are joined into one function of `native`. */
declare const native: {
  describe(): [
    types: [module: string, name: string, shape: string, parts: string[]][],
    calls: [owner: string, name: string, parameters: string[], address: number][],
    constants: [module: string, name: string, value: unknown][],
  ];
  makeFunction(address: number, name: string, parameters: number, isMethod: boolean): Function;
  setConverters(...converters: ((value: any) => unknown)[]): void;
  setType(index: number, prototype: object, ...fields: string[]): void;
  log(text: string): void;
  paths(): string[];
  list(folder: string): string[] | undefined;
  read(path: string, asText: true): string | undefined;
  read(path: string, asText: false): Uint8Array | undefined;
  /** -1 for what is no file. */
  size(path: string): number;
  random(): number;
  structuredClone(value: unknown): unknown;
};

/** QuickJS has it built in. */
declare const performance: { now(): number };
