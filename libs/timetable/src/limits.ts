export const MAX_TRAIN_NUMBER_LENGTH = 64;
export const MAX_STATION_TEXT_LENGTH = 128;
/** For the names of consists, classes and train kinds. */
export const MAX_LABEL_LENGTH = 32;
export const MAX_COACH_NUMBER_LENGTH = 8;
export const MAX_ROW_PATTERN_LENGTH = 12;
export const MAX_ZONE_NAME_LENGTH = 64;

export const MAX_TRAIN_ALIASES = 16;
export const MAX_STATION_ALIASES = 500;
export const MAX_VARIANTS = 1000;
export const MAX_CALENDAR_DATES = 4000;
export const MAX_COACH_SECTIONS = 200;
export const MAX_CLASSES = 16;
export const MAX_FACTORS = 64;
export const MAX_FARES = 50_000;

export const MAX_TRAINS = 150_000;
export const MAX_STATIONS = 100_000;
export const MAX_CONSISTS = 1000;

/** Stop times go up to `999:59:59`. */
export const MAX_HOUR_DIGITS = 3;
export const MAX_KM = 50_000;
export const MIN_YEAR = 1970;
export const MAX_YEAR = 2199;

/** Nine passengers' fares still add up to an exact integer, with room to spare. */
export const MAX_FARE_MINOR_UNITS = 2_000_000_000;
export const MAX_RATE_MINOR_UNITS = 1_000_000;
export const MAX_FACTOR = 100;

/** For one train, station or consist. */
export const MAX_ERRORS = 50;
