import { MAX_STOPS } from '@railseat/seating';
console.log(MAX_STOPS);
