import { render } from 'preact';
import { App } from './app/app.tsx';
import './styles/base.css';
import './styles/controls.css';
import './styles/notices.css';
import './styles/shell.css';
import './styles/phone.css';
import './styles/pages.css';
import './styles/tasks.css';
import './styles/conversation.css';
import './styles/usage.css';

render(<App />, document.getElementById('app') as HTMLElement);
