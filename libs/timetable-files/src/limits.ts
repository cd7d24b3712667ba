const MIB = 1024 * 1024;

/** The file as it is uploaded. */
export const MAX_FILE_BYTES = 128 * MIB;
/** What is read from a zip or a workbook, once unpacked. */
export const MAX_UNPACKED_BYTES = 256 * MIB;
export const MAX_ARCHIVE_ENTRIES = 1_000;
/** In one table: a sheet, a CSV file or a file of a feed. */
export const MAX_ROWS = 2_000_000;
export const MAX_COLUMNS = 1_000;
/** Rows times columns, summed over a workbook's sheets, which are held whole in memory. */
export const MAX_WORKBOOK_CELLS = 20_000_000;
/** Titles and blank rows may push a sheet's header down this far. */
export const MAX_HEADER_ROW = 30;
/** Dates that the ranges of one cell may add up to. */
export const MAX_LISTED_DATES = 1_100;
/** After `frequencies.txt` has multiplied a feed's trips. */
export const MAX_STOP_TIMES = MAX_ROWS;
/** Zone fares are listed for every pair of stops, so they grow faster than their feed. */
export const MAX_LISTED_FARES = 2_000_000;

export const mebibytes = (bytes: number): string => `${Math.ceil(bytes / MIB)} MiB`;
