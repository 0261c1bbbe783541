/** In base64: see `scripts/bundle.mjs`. */
declare module '*.wasm' {
  const code: string;
  export default code;
}

/** TypeScript has these only among the types of browsers. */
declare namespace WebAssembly {
  interface Exports {
    _initialize(): void;
  }
  const Module: new (bytes: Uint8Array) => object;
  const Instance: new (module: object, imports: object) => { readonly exports: Exports };
  const RuntimeError: ErrorConstructor;
}
