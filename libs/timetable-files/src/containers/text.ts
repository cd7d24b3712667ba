import { decode, encodingExists } from 'iconv-lite';
import { chardet } from 'jschardet';
import type { ReadContext } from '../context';
import { UnusableFile } from '../findings';

/** Any bytes are valid in a one-byte character set, so a wrong guess there would go unnoticed. */
const SAFE_TO_DETECT = /^(utf-(8|16|32)|gb18030)/i;

export function decodeText(bytes: Buffer, file: string, context: ReadContext): string {
  const stated = context.options.encoding;
  const found = stated ?? chardet.detect(bytes).encoding;
  if (found === null) {
    throw new UnusableFile(
      `${file} is not CSV, JSON, an .xlsx workbook or a GTFS zip. Save it as one of those.`,
    );
  }
  const encoding = found.replace(/^(ascii|utf-8-sig)$/i, 'utf-8');
  if (stated === undefined && !SAFE_TO_DETECT.test(encoding)) {
    throw new UnusableFile(
      `${file} is not UTF-8, and its character set is uncertain. Save it as UTF-8, or name the set with --encoding and check the names with --dry-run. It may be ${encoding}; Excel in Western Europe writes windows-1252.`,
    );
  }
  if (!encodingExists(encoding))
    throw new UnusableFile(`--encoding ${found} is not a known character set.`);
  // The CSV parser takes one kind of line end, and edited files mix them.
  const text = decode(bytes, encoding).replace(/\r\n?/g, '\n');
  const damageAt = text.indexOf('\uFFFD');
  if (damageAt >= 0) {
    const line = text.slice(0, damageAt).split('\n').length;
    throw new UnusableFile(
      `${file}, line ${line}, is not valid ${encoding}. Save it as UTF-8, or name its character set with --encoding.`,
    );
  }
  if (!/^utf/i.test(encoding)) context.findings.note('encoding', `${file} read as ${encoding}`);
  return text;
}
