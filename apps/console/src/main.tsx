import { render } from 'preact';
import { App } from './app';
import './styles/base.css';
import './styles/controls.css';
import './styles/journeys.css';
import './styles/booking.css';
import './styles/operator.css';

render(<App />, document.body);
