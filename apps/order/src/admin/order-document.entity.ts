import { Entity, PrimaryColumn } from 'typeorm';

/** Says that an order has a passenger with this document. It is written once, with the order. */
@Entity('order_documents')
export class OrderDocumentEntity {
  @PrimaryColumn('char', { name: 'document_hash', length: 22, collation: 'ascii_bin' })
  documentHash!: string;

  @PrimaryColumn('varchar', { name: 'order_id', length: 40, collation: 'ascii_bin' })
  orderId!: string;
}
