<?php

return [
    'save' => 'Datei speichern',
    'greet' => 'Hallo!',
];
