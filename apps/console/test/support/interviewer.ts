const jsonSchema = { type: 'object', properties: {} };

function ask(id: string, text: string) {
  return { type: 'pause', pause: { kind: 'question', id, parts: [{ type: 'text', text }] } };
}

/** Asks two questions, with words between them. Told to "report", it makes a large artifact. It names what it is sent. */
export default {
  name: 'interviewer',
  accepts: ['text/plain', 'application/json', 'image/png'],
  config: {
    schema: {
      '~standard': {
        version: 1,
        vendor: 'interviewer',
        validate: (value) => ({ value }),
        jsonSchema: { input: () => jsonSchema, output: () => jsonSchema },
      },
    },
  },
  async *askModel({ parts, reply }) {
    const files = parts.filter(({ type }) => type === 'file');
    if (files.length > 0) {
      const sizes = files.map(({ mediaType, base64 }) => `${mediaType} of ${atob(base64).length} bytes`);
      yield { type: 'text', text: `Got ${sizes.join(' and ')}.` };
    } else if (parts[0]?.text === 'report') {
      const text = Array.from({ length: 2000 }, (_, index) => `Row ${index}`).join('\n');
      const artifact = { id: 'stock', name: 'Stock', description: 'All that is on the shelves' };
      yield { type: 'artifact', artifact: { ...artifact, parts: [{ type: 'text', text }] } };
    } else if (!reply) {
      yield { type: 'text', text: 'Two things first.' };
      yield ask('size', 'Which size?');
    } else if (reply.pauseId === 'size') {
      yield { type: 'text', text: 'Noted.' };
      yield ask('colour', 'Which colour?');
    } else {
      yield { type: 'text', text: 'Ordered.' };
    }
  },
};
