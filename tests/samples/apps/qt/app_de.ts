<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de" sourcelanguage="en">
<context>
    <name>Main</name>
    <message>
        <source>Save the file</source>
        <extracomment>A button</extracomment>
        <translation>Datei speichern</translation>
    </message>
    <message>
        <source>Hello, %1!</source>
        <translation>Hallo!</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation type="unfinished"></translation>
    </message>
</context>
</TS>
