de:
  menu:
    save: Datei speichern
    greet: 'Hallo!'
