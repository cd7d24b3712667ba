// These share one stack. The last two must stay last: one moves the clock, and one leaves damage.
import './operator/blocks';
import './operator/sale';
import './operator/swaps';
import './operator/reports';
import './operator/quotas';
import './operator/audit';
