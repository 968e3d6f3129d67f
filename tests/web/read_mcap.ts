/**
 * Reads a log through its index with `@mcap/core`, and decodes it by the schemas inside it. Nothing
 * here comes from camrig. Prints the messages as JSON, or only those between two times.
 *
 *   read_mcap LOG [START_NANOS END_NANOS]
 */

import { readFileSync } from "node:fs";
import { createFileRegistry, fromBinary, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { McapIndexedReader } from "@mcap/core";
import { decompress } from "fzstd";

function decoderOf(reader: McapIndexedReader, schemaId: number) {
  const schema = reader.schemasById.get(schemaId);
  const files = schema && createFileRegistry(fromBinary(FileDescriptorSetSchema, schema.data));
  const type = schema && files?.getMessage(schema.name);
  if (!type) {
    throw new Error(`schema ${schemaId} does not describe its message`);
  }
  return (bytes: Uint8Array) => toJson(type, fromBinary(type, bytes));
}

async function read(file: Buffer, [startTime, endTime]: bigint[]) {
  let bytesRead = 0;
  const reader = await McapIndexedReader.Initialize({
    readable: {
      size: async () => BigInt(file.length),
      read: async (offset, size) => {
        bytesRead += Number(size);
        return file.subarray(Number(offset), Number(offset + size));
      },
    },
    decompressHandlers: {
      zstd: (packed, size) => decompress(packed, new Uint8Array(Number(size))),
    },
  });
  const channels = new Map(
    [...reader.channelsById].map(([id, { topic, schemaId }]) => [
      id,
      { topic, decode: decoderOf(reader, schemaId) },
    ]),
  );
  const messages = [];
  for await (const message of reader.readMessages({ startTime, endTime, validateCrcs: true })) {
    const channel = channels.get(message.channelId);
    messages.push({
      topic: channel?.topic,
      time: String(message.logTime),
      body: channel?.decode(message.data),
    });
  }
  const counted = Number(reader.statistics?.messageCount);
  console.log(JSON.stringify({ messages, counted, bytesRead }));
}

read(readFileSync(process.argv[2]), process.argv.slice(3).map(BigInt));
