export interface NodeProperty {
  name: string;
  displayName: string;
  description: string;
  type: 'string' | 'options' | 'json';
  required: boolean;
  default: unknown;
  /** For the type `options`. */
  options?: readonly { name: string; value: string }[];
}

export interface NodeDescriptor {
  typeId: string;
  displayName: string;
  description: string;
  kind: 'Action';
  trace: 'CHAIN';
  credentials: readonly never[];
  properties: readonly NodeProperty[];
}

export const DEFAULT_CODE = `export default async function main(args) {
  return { hello: 'world', args };
}
`;

/** Describes the `core.code` node to a node palette. */
export const coreCodeNode: NodeDescriptor = {
  typeId: 'core.code',
  displayName: 'Code',
  description: 'Runs JavaScript or TypeScript in a sandbox',
  kind: 'Action',
  trace: 'CHAIN',
  credentials: [],
  properties: [
    {
      name: 'code',
      displayName: 'Code',
      description: 'A file whose default export or module.exports is the function to call',
      type: 'string',
      required: true,
      default: DEFAULT_CODE,
    },
    {
      name: 'codeType',
      displayName: 'Language',
      description: 'The code runs as JavaScript either way',
      type: 'options',
      required: false,
      default: 'js',
      options: [
        { name: 'JavaScript', value: 'js' },
        { name: 'Python', value: 'py' },
      ],
    },
    {
      name: 'codeParams',
      displayName: 'Parameters',
      description: "The function's first argument",
      type: 'json',
      required: false,
      default: {},
    },
    {
      name: 'globalParams',
      displayName: 'Globals',
      description: 'Each key becomes a global variable',
      type: 'json',
      required: false,
      default: {},
    },
  ],
};
