import type { VNode } from 'preact';
import { linkTo } from '../route';

export function NavLink(props: { path: string; current: boolean; children: string }): VNode {
  return (
    <a href={linkTo(props.path)} aria-current={props.current ? 'page' : undefined}>
      {props.children}
    </a>
  );
}
