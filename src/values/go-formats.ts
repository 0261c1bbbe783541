/** What Go's `time.ParseDuration` takes. */
export const GO_DURATION = /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h))+)$/;

/** Go's integer flags also take other bases and `_`. */
export const GO_INTEGER = /^[-+]?(\d[\d_]*|0[box][\da-f_]+)$/i;

const TRUE = /^(1|t|T|true|TRUE|True)$/;
const FALSE = /^(0|f|F|false|FALSE|False)$/;

/** Go's `strconv.ParseBool`. */
export function parseBool(value: string): boolean | undefined {
  return TRUE.test(value) ? true : FALSE.test(value) ? false : undefined;
}
