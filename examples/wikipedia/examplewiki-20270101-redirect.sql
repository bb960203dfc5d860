-- An invented wiki, for trying the import.
CREATE TABLE `redirect` (
  `rd_from` int,
  `rd_namespace` int,
  `rd_title` varbinary(255),
  `rd_interwiki` varbinary(255),
  `rd_fragment` varbinary(255)
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `redirect` DISABLE KEYS */;
INSERT INTO `redirect` VALUES
(28,0,'The_Tin_Pilots',NULL,'');
/*!40000 ALTER TABLE `redirect` ENABLE KEYS */;

-- Dump completed on 2027-01-01
