import { searchKeyOf, Traffic } from './traffic';

const keyOf = (from: string) => searchKeyOf({ from, to: 'B', date: '2030-03-05' });

describe('Traffic', () => {
  it('finds the busiest keys among any number of others, and forgets them when they go quiet', () => {
    const traffic = new Traffic();
    for (let n = 0; n < 100_000; n++) {
      traffic.count(keyOf(`once ${n}`));
      if (n % 500 === 0) traffic.count(keyOf('warm'));
      if (n % 100 === 0) traffic.count(keyOf('hot'));
    }
    expect([traffic.count(keyOf('late')), traffic.count(keyOf('late'))]).toEqual([1, 1]);

    const startMs = performance.now();
    const hotAfter = (seconds: number) => {
      traffic.age(startMs + seconds * 1000);
      return traffic.hottest(startMs + seconds * 1000).map(({ key }) => key.from);
    };
    expect([6, 12, 18].map(hotAfter)).toEqual([['hot', 'warm'], ['hot', 'warm'], []]);
  });
});
