// The build puts an imported recording into the bundle as text.
declare module '*.jsonl' {
  const text: string;
  export default text;
}
