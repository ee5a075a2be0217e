const jsonSchema = { type: 'object', properties: { painter_coats: { type: 'integer' } } };

/** A third party's handler, with a schema of its own, a question and an artifact. */
export default {
  name: 'painter',
  accepts: ['text/plain'],
  config: {
    schema: {
      '~standard': {
        version: 1,
        vendor: 'painter',
        validate: (value) => ({ value }),
        jsonSchema: { input: () => jsonSchema, output: () => jsonSchema },
      },
    },
  },
  async *askModel({ reply, config }) {
    if (!reply) {
      yield {
        type: 'pause',
        pause: { kind: 'question', id: 'colour', parts: [{ type: 'text', text: 'Which colour?' }] },
      };
      return;
    }
    yield { type: 'text', text: `${config.painter_coats} coats of ${reply.parts[0].text}` };
    yield { type: 'artifact', artifact: { id: 'order', parts: [{ type: 'data', data: { litres: 4 } }] } };
  },
};
