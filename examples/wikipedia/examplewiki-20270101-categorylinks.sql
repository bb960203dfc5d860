-- An invented wiki, for trying the import.
CREATE TABLE `categorylinks` (
  `cl_from` int,
  `cl_sortkey` varbinary(255),
  `cl_target_id` int
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `categorylinks` DISABLE KEYS */;
INSERT INTO `categorylinks` VALUES
(10,'',12),
(13,'',13),
(16,'',12),
(16,'',14),
(19,'',15),
(22,'',15),
(25,'',15);
/*!40000 ALTER TABLE `categorylinks` ENABLE KEYS */;

-- Dump completed on 2027-01-01
