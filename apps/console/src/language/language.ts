import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { ENGLISH, type Words } from './english';
import { CHINESE } from './chinese';

const LANGUAGE_KEY = 'railseat.language';

export const WordsContext = createContext(ENGLISH);

export function useWords(): Words {
  return useContext(WordsContext);
}

/** The browser's language, until the user chooses the other. */
export function useLanguage(): { words: Words; switchLanguage: () => void } {
  const [locale, setLocale] = useState(localStorage.getItem(LANGUAGE_KEY) ?? navigator.language);
  const words = locale.startsWith('zh') ? CHINESE : ENGLISH;
  useEffect(() => {
    document.documentElement.lang = words.locale;
  }, [words]);
  const switchLanguage = (): void => {
    localStorage.setItem(LANGUAGE_KEY, words.other.locale);
    setLocale(words.other.locale);
  };
  return { words, switchLanguage };
}
