import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Attachment } from '../../api/partition-api.ts';
import { Icon } from '../../ui/icon.tsx';

/** Far more than a gateway takes by default, and little enough for a tab to hold. */
const maxMebibytes = 64;

function isText(bytes: Uint8Array): boolean {
  try {
    return !new TextDecoder('utf-8', { fatal: true }).decode(bytes).includes('\0');
  } catch {
    return false;
  }
}

/** A browser goes by the extension, and so takes TypeScript for a video and has no type for a log. */
async function mediaTypeOf(file: File): Promise<string> {
  if (/^(image\/|text\/(csv|markdown)$|application\/(pdf|json)$)/.test(file.type)) return file.type;
  return isText(new Uint8Array(await file.arrayBuffer())) ? 'text/plain' : file.type || 'application/octet-stream';
}

export async function readAttachment(file: File): Promise<Attachment> {
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
  if (file.size > maxMebibytes * 2 ** 20) throw new Error(`${file.name} is larger than ${maxMebibytes} MiB.`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
  const address = String(reader.result);
  return { filename: file.name, mediaType: await mediaTypeOf(file), raw: address.slice(address.indexOf(',') + 1) };
}

export function AttachButton({ onChoose }: { onChoose(files: File[]): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class="quiet"
        aria-label="Attach a file"
        title="Attach a file"
        onClick={() => input.current?.click()}
      >
        <Icon name="attach" />
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onChoose([...(currentTarget.files ?? [])]);
          currentTarget.value = '';
        }}
      />
    </>
  );
}

export function Attached({ files, remove }: { files: Attachment[]; remove(file: Attachment): void }): VNode | null {
  if (files.length === 0) return null;
  return (
    <ul class="tags" aria-label="Attached files">
      {files.map((file, index) => (
        <li key={index}>
          <bdi>{file.filename}</bdi>{' '}
          <button type="button" class="link" aria-label={`Remove ${file.filename}`} onClick={() => remove(file)}>
            Remove
          </button>
        </li>
      ))}
    </ul>
  );
}
