save = Datei speichern
greet = Hallo!
