const { Kafka, logLevel, Partitioners } = require('kafkajs');

/** Calls `handlers[type](event, send)` for each event of `railseat.orders`, and gives `send`. */
exports.connect = async function connect(groupId, handlers) {
  const brokers = (process.env.RAILSEAT_KAFKA_BROKERS ?? '127.0.0.1:9092').split(',');
  const kafka = new Kafka({ brokers, logLevel: logLevel.WARN });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  const consumer = kafka.consumer({ groupId, maxWaitTimeInMs: 500 });
  const send = (command, key, value) =>
    producer.send({
      topic: `railseat.${command}`,
      messages: [{ key, value: JSON.stringify(value) }],
    });

  await Promise.all([producer.connect(), consumer.connect()]);
  await consumer.subscribe({ topic: 'railseat.orders', fromBeginning: true });
  await consumer.run({
    async eachMessage({ message }) {
      const type = String(message.headers.ce_type).replace('railseat.', '');
      await handlers[type]?.(JSON.parse(message.value), send);
    },
  });
  return send;
};
