/** The part of the ONNX file format that training reads and writes. Field numbers are those of onnx.proto. */
import protobuf from "protobufjs";

/** Packed lists and shapes are read as bytes, and written back as they came. */
const SCHEMA = `syntax = "proto2";
message Model { optional int32 irVersion = 1; optional Graph graph = 7; repeated OperatorSet opsetImport = 8; }
message OperatorSet { optional string domain = 1; optional int32 version = 2; }
message Graph {
  repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
  repeated Value input = 11; repeated Value output = 12;
}
message Node {
  repeated string input = 1; repeated string output = 2; optional string opType = 4; repeated Attribute attribute = 5;
  optional string domain = 7;
}
message Attribute { optional string name = 1; optional int64 i = 3; optional Tensor t = 5; repeated int64 ints = 8; optional int32 type = 20; }
message Tensor {
  repeated int32 dims = 1; optional int32 dataType = 2; optional bytes floatData = 4; optional bytes int32Data = 5;
  optional bytes int64Data = 7; optional string name = 8; optional bytes rawData = 9;
}
message Value { optional string name = 1; optional Type type = 2; }
message Type { optional TensorType tensorType = 1; }
message TensorType { optional int32 elemType = 1; optional bytes shape = 2; }`;

export interface OnnxTensor {
  name: string;
  dims: number[];
  dataType: number;
  floatData?: Uint8Array;
  int32Data?: Uint8Array;
  rawData?: Uint8Array;
}

export interface OnnxNode {
  opType: string;
  input: string[];
  output: string[];
  attribute: { name: string; type: number; i?: number; ints?: number[]; t?: OnnxTensor }[];
}

export interface OnnxGraph {
  node: OnnxNode[];
  initializer: OnnxTensor[];
}

const [FLOAT, INT64] = [1, 7];
export const ATTRIBUTE = { int: 2, ints: 7 };
const Model = protobuf.parse(SCHEMA).root.lookupType("Model");

export function readModel(file: Uint8Array): { graph: OnnxGraph } {
  return Model.toObject(Model.decode(file), { longs: Number, arrays: true }) as { graph: OnnxGraph };
}

export function writeModel(model: { graph: OnnxGraph }): Uint8Array {
  return Model.encode(model).finish();
}

/** Gives a tensor other values of the same type. */
export function refill(tensor: OnnxTensor, values: Float32Array | Int32Array | Int8Array, dims = tensor.dims): void {
  const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  Object.assign(tensor, { dims, rawData, floatData: undefined, int32Data: undefined });
}

export function bytesOf(tensor: OnnxTensor): Uint8Array {
  return tensor.rawData ?? tensor.floatData ?? tensor.int32Data ?? new Uint8Array();
}

export function floatsOf(tensor: OnnxTensor): Float32Array {
  return new Float32Array(Uint8Array.from(bytesOf(tensor)).buffer);
}

/** A tensor of one small whole number. */
export function scalarOf(tensor: OnnxTensor): number {
  return tensor.int32Data ? protobuf.Reader.create(tensor.int32Data).int32() : bytesOf(tensor)[0];
}

export function attributeOf(node: OnnxNode, name: string): number[] | undefined {
  const attribute = node.attribute.find((one) => one.name === name);
  return attribute?.type === ATTRIBUTE.int ? [attribute.i ?? 0] : attribute?.ints;
}

/** Builds a graph of floats. Values are known by name, and any that no node makes is an input. */
export class GraphBuilder {
  private readonly nodes: OnnxNode[] = [];
  private readonly constants: OnnxTensor[] = [];

  constructor(private readonly prefix: string) {}

  get inputs(): string[] {
    const made = new Set([...this.nodes.flatMap((node) => node.output), ...this.constants.map(({ name }) => name)]);
    return [...new Set(this.nodes.flatMap((node) => node.input))].filter((name) => !made.has(name));
  }

  add(opType: string, input: string[], attributes: Record<string, number | number[]> = {}): string {
    const attribute = Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value) ? { name, type: ATTRIBUTE.ints, ints: value } : { name, type: ATTRIBUTE.int, i: value },
    );
    const output = `${this.prefix}-${this.nodes.length}`;
    this.nodes.push({ opType, input, output: [output], attribute });
    return output;
  }

  constant(tensor: Omit<OnnxTensor, "name">): string {
    const name = `${this.prefix}-constant-${this.constants.length}`;
    this.constants.push({ ...tensor, name });
    return name;
  }

  float(value: number): string {
    return this.constant({ dims: [], dataType: FLOAT, rawData: new Uint8Array(Float32Array.of(value).buffer) });
  }

  integers(...values: number[]): string {
    const rawData = new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
    return this.constant({ dims: [values.length], dataType: INT64, rawData });
  }

  file(outputs: string[]): Uint8Array {
    const values = (names: string[]): object[] =>
      names.map((name) => ({ name, type: { tensorType: { elemType: FLOAT } } }));
    const graph = { name: this.prefix, node: this.nodes, initializer: this.constants };
    return Model.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }],
      graph: { ...graph, input: values(this.inputs), output: values(outputs) },
    }).finish();
  }
}
