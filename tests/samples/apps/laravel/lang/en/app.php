<?php

return [
    'save' => 'Save the file',
    'greet' => 'Hello :name!',
    'quit' => 'Quit',
];
