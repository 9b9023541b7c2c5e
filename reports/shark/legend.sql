SELECT speed_class, meaning FROM speed_classes_v1 WHERE speed_class <> 'same' ORDER BY position
