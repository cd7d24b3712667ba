import { buffer } from 'node:stream/consumers';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { UnusableFile } from '../findings';
import { MAX_ARCHIVE_ENTRIES, MAX_UNPACKED_BYTES, mebibytes } from '../limits';

/** Folders, and what macOS and Windows leave in them. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.[^/]*$|Thumbs\.db$)|\/$/;

export class Archive {
  private constructor(
    private readonly file: string,
    private readonly zip: ZipFile,
    private readonly entries: readonly Entry[],
  ) {}

  static async open(bytes: Buffer, file: string): Promise<Archive> {
    return unzipping(file, async () => {
      const zip = await fromBufferPromise(bytes);
      if (zip.entryCount > MAX_ARCHIVE_ENTRIES) {
        throw new UnusableFile(
          `${file} holds ${zip.entryCount} files; the limit is ${MAX_ARCHIVE_ENTRIES}.`,
        );
      }
      const entries: Entry[] = [];
      for await (const entry of zip.eachEntry()) entries.push(entry);
      return new Archive(file, zip, entries);
    });
  }

  get paths(): string[] {
    return this.entries.map((entry) => entry.fileName).filter((path) => !CLUTTER.test(path));
  }

  /** The limit is checked on declared sizes, before any work; yauzl stops an entry that exceeds its own. */
  async unpack(wanted: (path: string) => boolean): Promise<Map<string, Buffer>> {
    const entries = this.entries.filter((entry) => wanted(entry.fileName));
    const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    if (size > MAX_UNPACKED_BYTES) {
      throw new UnusableFile(
        `${this.file} unpacks to ${mebibytes(size)}; the limit is ${mebibytes(MAX_UNPACKED_BYTES)}.`,
      );
    }
    return unzipping(this.file, async () => {
      const files = new Map<string, Buffer>();
      for (const entry of entries) {
        files.set(entry.fileName, await buffer(await this.zip.openReadStreamPromise(entry)));
      }
      return files;
    });
  }
}

export async function unzipping<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UnusableFile) throw error;
    throw new UnusableFile(
      `${file} is damaged, cut short or encrypted: ${(error as Error).message}`,
    );
  }
}
